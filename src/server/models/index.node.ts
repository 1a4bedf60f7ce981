import type { Feature } from '../route.ts';

export const models: Feature = {};
