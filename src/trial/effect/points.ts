import type { Numbers } from '../../core/numbers.ts';

/** A number, a category, or undefined where it is missing. */
export type Cell = number | string | undefined;

/** Decision points, column by column. */
export interface Points {
  /** Any whole number that tells people apart. */
  person: Numbers;
  available: Numbers;
  probability: Numbers;
  /** Assigned, whether or not anything arrived. */
  treated: Numbers;
  /** NaN where it is unknown. */
  outcome: Numbers;
  covariates: ReadonlyMap<string, ArrayLike<Cell>>;
}

/** Undoes the chance of assignment, so that every point counts as if it had had the chance `numerator`. */
export function weightOf(treated: number, probability: number, numerator: number): number {
  return treated ? numerator / probability : (1 - numerator) / (1 - probability);
}
