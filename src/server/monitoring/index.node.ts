import type { Feature } from '../route.ts';

export const monitoring: Feature = {};
