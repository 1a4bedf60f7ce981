import { clamp, quantile } from '../core/numbers.ts';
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

/** Student's 97.5% point over the normal one, by Fisher's series in 1 / degrees of freedom. */
function studentRatio(degrees: number): number {
  return 1 + 1.2104 / degrees + 1.4401 / degrees ** 2 + 1.304 / degrees ** 3 + 0.8113 / degrees ** 4;
}

/**
 * The middle 95% of the resamples that have a value, widened as a t interval is: with few `people`
 * plain percentiles are too narrow (Hesterberg, 2015). It is cut off at `least` and at 1.
 */
export function intervalOf(resampled: readonly number[], people: number, least = 0): Interval {
  const sorted = Float64Array.from(resampled.filter(Number.isFinite)).sort();
  const centre = quantile(sorted, 0.5);
  const widening = studentRatio(people - 1) * Math.sqrt(people / (people - 1));
  const end = (share: number): number =>
    clamp(centre + widening * (quantile(sorted, share) - centre), least, 1);
  return [end(0.025), end(0.975)];
}
