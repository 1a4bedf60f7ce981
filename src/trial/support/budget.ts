// Turns "about so many a day" into a threshold of each person's own.
import { quantile } from '../../core/numbers.ts';
import type { Random } from '../../core/random.ts';
import { MINUTE } from '../../core/time.ts';
import type { Intervention } from '../intervention.ts';

/**
 * The share of candidate points to take. A waking day of P points has P − N·b candidates, since each of
 * the N that are taken blocks the b that follow it.
 */
export function shareToTake(
  rule: Intervention,
  perDay: number,
  usable: number,
  surveysPerDay: number,
): number {
  const [every, gap] = [rule.decision_points.every_minutes, rule.availability.min_gap_minutes];
  const minutes = usable / MINUTE;
  const points = minutes / every + surveysPerDay;
  const blocked = Math.ceil(gap / every) - 1 + (surveysPerDay * gap) / minutes;
  return perDay / Math.max(perDay, points - perDay * blocked);
}

/** Ties are broken by chance, so that the budget also holds for a flat risk and on the first day. */
export function amongHighest(
  risk: number,
  earlier: readonly number[],
  share: number,
  random: Random,
): { isHigh: boolean; threshold: number | null } {
  const above = earlier.filter((own) => own > risk).length;
  const level = earlier.filter((own) => own === risk).length;
  return {
    isHigh: above + random.uniform(0, level + 1) < share * (earlier.length + 1),
    threshold: earlier.length > 0 ? quantile(Float64Array.from(earlier).sort(), 1 - share) : null,
  };
}
