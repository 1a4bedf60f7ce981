import { MINUTE } from '../../core/time.ts';
import type { Intervention } from '../intervention.ts';

type Timing = Pick<Intervention, 'decision_points'>;

/** Counted in UTC, so that no clock change or journey repeats or skips one. */
export function pointAfter(instant: number, { decision_points }: Timing): number {
  const every = decision_points.every_minutes * MINUTE;
  return (Math.floor(instant / every) + 1) * every;
}

/** The regular ones, from `from` and before `until`. */
export function decisionPointsBetween(from: number, until: number, rule: Timing): number[] {
  const points: number[] = [];
  for (let due = pointAfter(from - 1, rule); due < until; due = pointAfter(due, rule)) points.push(due);
  return points;
}
