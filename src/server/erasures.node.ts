import { finishErasures } from '../store/leaving.node.ts';
import type { Feature } from './route.ts';

export const erasures: Feature = {
  chores: ({ store }) => [{ name: 'erasures', run: (signal) => finishErasures(store, signal) }],
};
