import type { Feature } from '../route.ts';

export const streams: Feature = {};
