import type { Feature } from '../route.ts';

export const support: Feature = {};
