import { normalCritical } from '../../core/distributions.ts';

/** With a 95% interval. */
export interface Share {
  estimate: number;
  lower: number;
  upper: number;
}

const Z = normalCritical(0.05);

/** Wilson's score interval, which holds up at small counts and at none. */
export function shareOf(count: number, total: number): Share {
  const centre = (count + Z ** 2 / 2) / (total + Z ** 2);
  const reach = (Z * Math.sqrt((count * (total - count)) / total + Z ** 2 / 4)) / (total + Z ** 2);
  return {
    estimate: count / total,
    lower: count === 0 ? 0 : centre - reach,
    upper: count === total ? 1 : centre + reach,
  };
}

/** The first less the second, by Newcombe's hybrid of their score intervals (1998, method 10). */
export function differenceOf(first: Share, second: Share): Share {
  const estimate = first.estimate - second.estimate;
  return {
    estimate,
    lower: estimate - Math.hypot(first.estimate - first.lower, second.upper - second.estimate),
    upper: estimate + Math.hypot(first.upper - first.estimate, second.estimate - second.lower),
  };
}
