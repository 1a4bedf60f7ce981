import { author } from './author.ts';
import { circumstances } from './circumstances.ts';
import { cues, domain } from './domain.ts';
import { grams } from './grams.ts';
import { neighbours } from './neighbours.ts';
import { doc2vec } from './paragraph-vectors.ts';
import type { FeatureSet } from './set.ts';
import { thread } from './thread.ts';
import { unigrams } from './unigrams.ts';

const ALL = { unigrams, doc2vec, domain, author, thread, neighbours, grams, cues, circumstances };

export type SetName = keyof typeof ALL;

export const FEATURE_SETS = ALL as Record<SetName, FeatureSet<unknown>>;
