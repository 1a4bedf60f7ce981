import type { Feature } from '../route.ts';

export const accounts: Feature = {};
