import type { z } from 'zod';
import type { Rows } from '../../../core/numbers.ts';
import type { Random } from '../../../core/random.ts';
import type { SparseRows } from '../../../learners/sparse/rows.ts';
import type { Batch, Community } from '../community.ts';

export interface Learning {
  community: Community;
  /** Labelled posts, in the community's order. */
  train: Rows;
  /** A word that fewer authors used is not learned. */
  minAuthors: number;
  /** Of Doc2Vec's vectors. */
  dimensions?: number;
  random: Random;
}

export type Extractor = (batch: Batch) => SparseRows;

/** A block of columns. `Saved` is what it learns from the training posts, as a model folder stores it. */
export interface FeatureSet<Saved> {
  saved: z.ZodType<Saved>;
  fit(learning: Learning): Saved;
  open(saved: Saved, community: Community): Extractor;
}

export function featureSet<Saved>(set: FeatureSet<Saved>): FeatureSet<Saved> {
  return set;
}

/** Caches what follows from a community alone, such as its authors' histories. */
export function perCommunity<T>(work: (community: Community) => T): (community: Community) => T {
  const known = new WeakMap<Community, T>();
  return (community) => {
    if (!known.has(community)) known.set(community, work(community));
    return known.get(community) as T;
  };
}
