import type { Feature } from '../route.ts';

export const results: Feature = {};
