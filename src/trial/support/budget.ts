// Turns "about so many a day" into a threshold of each person's own.
import { clamp, countBelow, quantile } from '../../core/numbers.ts';
import type { Random } from '../../core/random.ts';
import { MINUTE } from '../../core/time.ts';
import type { Intervention } from '../intervention.ts';
import type { Past } from './past.ts';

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

/** Falling this many points behind the budget makes the next one certain, however low it ranks. */
const PATIENCE = 6;

/**
 * Ties are broken by chance, so that the budget also holds for a flat risk and on the first day. A risk that
 * only falls, as a silent person's does, never ranks high, so the bar drops while the budget is behind.
 */
export function amongHighest(
  risk: number,
  earlier: Past['risks'],
  share: number,
  random: Random,
): { isHigh: boolean; threshold: number | null } {
  const risks = new Float64Array(earlier.map((own) => own[0])).sort();
  const behind = earlier.reduce((total, own) => total + share - own[1], 0);
  // Cubed, so that the ups and downs of chance hardly move the bar.
  const wanted = clamp(share + (behind / PATIENCE) ** 3, 0, 1);
  const above = risks.length - 1 - risks.findLastIndex((own) => own <= risk);
  const level = risks.length - above - countBelow(risks, risk);
  return {
    isHigh: above + random.uniform(0, level + 1) < wanted * (risks.length + 1),
    threshold: risks.length > 0 ? quantile(risks, 1 - wanted) : null,
  };
}
