import { countBelow, mean, type Numbers, sum, take } from '../core/numbers.ts';
import type { Random } from '../core/random.ts';
import { dot } from '../learners/matrix.ts';

const PERMUTATIONS = 2000;

/** In bits. */
export function entropy(values: readonly string[]): number {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return sum([...counts.values()].map((count) => (count / values.length) * Math.log2(values.length / count)));
}

/** In bits. */
export function mutualInformation(a: readonly string[], b: readonly string[]): number {
  return entropy(a) + entropy(b) - entropy(a.map((value, i) => JSON.stringify([value, b[i]])));
}

export interface Correlation {
  r: number;
  /** Two-sided, by permutation. */
  p: number;
  count: number;
}

function knownPairs(xs: Numbers, ys: Numbers): number[] {
  return Array.from(xs, (_, i) => i).filter((i) => Number.isFinite(xs[i] + ys[i]));
}

/** Pearson's correlation of the pairs in which both values are known. NaN for fewer than 5. */
export function correlation(xs: Numbers, ys: Numbers, random: Random): Correlation {
  const known = knownPairs(xs, ys);
  const [x, y] = [xs, ys].map((values) => {
    const centre = mean(known.map((i) => values[i]));
    const length = Math.sqrt(sum(known.map((i) => (values[i] - centre) ** 2)));
    return known.map((i) => (length > 1e-12 ? (values[i] - centre) / length : Number.NaN));
  });
  const product = (): number => dot(x, y);
  const r = known.length < 5 ? Number.NaN : product();
  let asLarge = 1;
  for (let round = 0; round < PERMUTATIONS; round++) {
    random.shuffle(y);
    if (Math.abs(product()) >= Math.abs(r) - 1e-12) asLarge++;
  }
  return { r, p: Number.isNaN(r) ? r : asLarge / (PERMUTATIONS + 1), count: known.length };
}

/** Spearman's: the same of their ranks, where tied values share the mean of theirs. */
export function rankCorrelation(xs: Numbers, ys: Numbers, random: Random): Correlation {
  const [x, y] = [xs, ys].map((all) => {
    const values = take(all, knownPairs(xs, ys));
    const [rising, falling] = [values.toSorted(), values.map((value) => -value).sort()];
    return values.map((value) => countBelow(rising, value) - countBelow(falling, -value));
  });
  return correlation(x, y, random);
}
