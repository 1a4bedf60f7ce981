import { quantile } from '../core/numbers.ts';
import type { Random } from '../core/random.ts';

const RESAMPLES = 1000;

export type Interval = [low: number, high: number];

/** For each resample, how often each person was drawn. `people` are the indices to draw from. */
export function resamplePeople(people: readonly number[], random: Random): Float64Array[] {
  const size = people.reduce((most, person) => Math.max(most, person), 0) + 1;
  return Array.from({ length: RESAMPLES }, () => {
    const counts = new Float64Array(size);
    for (const _ of people) counts[random.pick(people)]++;
    return counts;
  });
}

/** The middle 95% of the resamples that have a value. */
export function percentileInterval(resampled: readonly number[]): Interval {
  const sorted = Float64Array.from(resampled.filter(Number.isFinite)).sort();
  return [quantile(sorted, 0.025), quantile(sorted, 0.975)];
}
