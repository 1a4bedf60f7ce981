import { DAY } from '../core/time.ts';
import type { Protocol } from './protocol.ts';

export const PHASES = ['baseline', 'quit_window', 'after_quit'] as const;
export type Phase = (typeof PHASES)[number];

type Lengths = Pick<Protocol, 'baseline_days' | 'quit_window_days' | 'follow_up_days'>;

/** Local dates, such as 2025-05-01. */
export interface Dates {
  startDate: string;
  /** The first smoke-free day; null where nobody quits. */
  quitDate: string | null;
}

/** Days since 1970. */
export function dayOf(date: string): number {
  return Date.parse(date) / DAY;
}

/** The quit days that can be chosen, and the one that holds until a person chooses. */
export function quitDays(
  { baseline_days, quit_window_days }: Lengths,
  startDate: string,
): Record<'earliest' | 'usual' | 'latest', number> {
  const earliest = dayOf(startDate) + baseline_days;
  return { earliest, usual: earliest + quit_window_days, latest: earliest + quit_window_days + 365 };
}

/** The phase follows from the dates alone, so it is never stale. Undefined once the study is over. */
export function phaseOn(
  day: number,
  { baseline_days, follow_up_days }: Lengths,
  { startDate, quitDate }: Dates,
): Phase | undefined {
  if (day < dayOf(startDate) + baseline_days) return 'baseline';
  if (quitDate === null || follow_up_days === 0) return undefined;
  if (day < dayOf(quitDate)) return 'quit_window';
  return day < dayOf(quitDate) + follow_up_days ? 'after_quit' : undefined;
}
