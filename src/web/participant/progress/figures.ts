import { sum } from '../../../core/numbers.ts';
import { isHighCraving } from '../../../core/records.ts';
import { DAY } from '../../../core/time.ts';
import type { Answers } from '../../../trial/items.ts';
import type { LoggedEvent } from '../data/apply.ts';

const PACK = 20;

export function smoked(events: LoggedEvent[], from = -Infinity, to = Infinity): LoggedEvent[] {
  return events.filter(({ event, time }) => event !== 'craving' && from <= time && time <= to);
}

/** The stretch that runs to `now`, and the longest, in milliseconds. `events` are in order. */
export function smokeFree(
  events: LoggedEvent[],
  since: number,
  now: number,
): Record<'current' | 'longest', number> {
  // A cigarette just logged may be a moment ahead of `now`, as two clocks are involved.
  const marks = [since, ...smoked(events, since).map(({ time }) => time), now];
  const stretches = marks.slice(1).map((time, index) => Math.max(0, time - marks[index]));
  return { current: stretches[stretches.length - 1], longest: Math.max(...stretches) };
}

/** Against smoking as at the baseline. A lapse costs one cigarette, and resets nothing. */
export function savings(
  baseline: Answers | null,
  events: LoggedEvent[],
  since: number,
  now: number,
): { cigarettes?: number; money?: number } {
  const { cigarettes_per_day: usual, pack_price: price } = baseline ?? {};
  if (typeof usual !== 'number') return {};
  const cigarettes = Math.max(0, Math.floor((usual * (now - since)) / DAY) - smoked(events, since).length);
  return { cigarettes, money: typeof price === 'number' ? (cigarettes * price) / PACK : undefined };
}

/** Cigarettes, lapses and strong cravings. */
export function riskyMoments(events: LoggedEvent[]): LoggedEvent[] {
  return events.filter((own) => own.event !== 'craving' || isHighCraving({ ...own, received: own.time }));
}

export function countByHour(events: LoggedEvent[]): number[] {
  const counts = Array<number>(24).fill(0);
  for (const { time } of events) counts[new Date(time).getHours()]++;
  return counts;
}

/** The first hour of the busiest run of `length` hours, which may pass midnight. */
export function busiestHours(counts: number[], length: number): number {
  const twice = [...counts, ...counts];
  const totals = counts.map((own, hour) => (own > 0 ? sum(twice.slice(hour, hour + length)) : 0));
  return totals.indexOf(Math.max(...totals));
}

/** Most frequent first. */
export function countByPlace(events: LoggedEvent[]): [place: string, count: number][] {
  const counts = new Map<string, number>();
  for (const { place } of events) if (place) counts.set(place, (counts.get(place) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}
