import { accounts } from './accounts/index.node.ts';
import { community } from './community/index.node.ts';
import { erasures } from './erasures.node.ts';
import { models } from './models/index.node.ts';
import { monitoring } from './monitoring/index.node.ts';
import { prompts } from './prompts/round.node.ts';
import { results } from './results/index.node.ts';
import type { Feature } from './route.ts';
import { streams } from './streams/index.node.ts';
import { support } from './support/index.node.ts';

/** A tick runs their chores in this order: score, decide, push. */
export const FEATURES: Feature[] = [
  streams,
  support,
  prompts,
  accounts,
  monitoring,
  models,
  results,
  community,
  erasures,
];
