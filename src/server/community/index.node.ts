import type { Feature } from '../route.ts';

export const community: Feature = {};
