// What a person's tally says of how they are getting on.
import { z } from 'zod';
import type { Person } from '../../store/participants.ts';
import type { Tally } from '../../store/tallies/counting.ts';
import { dayOf } from '../../trial/phases.ts';

export const RECENT_DAYS = 7;

export const completion = z.object({ asked: z.int(), answered: z.int() });
export type Completion = z.output<typeof completion>;

/** Each list has a number for each of the person's days so far. */
export const dayCounts = z.object({
  /** The local date of their first day, as days since 1970. */
  first: z.int(),
  reports: z.array(z.int()),
  smoked: z.array(z.int()),
  sensorHours: z.array(z.int()),
  asked: z.array(z.int()),
  answered: z.array(z.int()),
});
export type DayCounts = z.output<typeof dayCounts>;

/** Where their local today is in a tally's lists. */
function todayIndex({ clock, startDate }: Person, now: number): number {
  return clock.day(now) - dayOf(startDate);
}

export function recentFrom(person: Person, now: number): number {
  return Math.max(0, todayIndex(person, now) + 1 - RECENT_DAYS);
}

/** From this day on. It makes no copy, as a page of 1,000 people calls it 20,000 times. */
export function totalFrom(list: number[], from: number): number {
  let total = 0;
  for (let day = from; day < list.length; day++) total += list[day];
  return total;
}

/** Of these surveys, each from its day on. */
export function completionOf(surveys: Tally['surveys'][string][], from: number[] = []): Completion {
  const total = { asked: 0, answered: 0 };
  for (let index = 0; index < surveys.length; index++) {
    total.asked += totalFrom(surveys[index].asked, from[index] ?? 0);
    total.answered += totalFrom(surveys[index].answered, from[index] ?? 0);
  }
  return total;
}

function bitsIn(mask: number): number {
  let count = 0;
  for (let rest = mask; rest !== 0; rest &= rest - 1) count++;
  return count;
}

/** Up to today, or to the day on which they withdrew or finished. */
export function dayCountsOf(person: Person, tally: Tally, now: number): DayCounts {
  const { startDate, quitDate, protocol, withdrawn } = person;
  const first = dayOf(startDate);
  const planned = quitDate ? dayOf(quitDate) + protocol.follow_up_days - first : protocol.baseline_days;
  const surveys = Object.values(tally.surveys);
  const length = Math.max(
    Math.min(planned, todayIndex(person, withdrawn ?? now) + 1),
    ...[tally.reports, tally.sensors, ...surveys.map(({ asked }) => asked)].map((list) => list.length),
  );
  const added = (lists: number[][]): number[] => {
    const totals = new Array<number>(length).fill(0);
    for (const list of lists) for (let day = 0; day < list.length; day++) totals[day] += list[day];
    return totals;
  };
  return {
    first,
    reports: added([tally.reports]),
    smoked: added([tally.smoked]),
    sensorHours: added([tally.sensors.map(bitsIn)]),
    asked: added(surveys.map(({ asked }) => asked)),
    answered: added(surveys.map(({ answered }) => answered)),
  };
}
