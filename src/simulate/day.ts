import { Random } from '../core/random.ts';
import type { ReportedEvent } from '../core/records.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../core/time.ts';
import type { Simulation } from './options.ts';
import type { Person } from './person.ts';

export type Span = [from: number, until: number];

export interface Day {
  /** The instants between which the phone records. */
  awake: Span;
  gaps: Span[];
  /** What they logged. On a silent day they smoke as ever and log nothing. */
  reports: ReportedEvent[];
  checkIn: number | undefined;
  /** The planted signal: pacing about in the minutes before an event. */
  restless: Span[];
  /** The phone in the hand, around a report. */
  handling: Span[];
}

const SILENT_DAYS = 0.05;
const DAYS_WITH_A_LONG_GAP = 0.4;
const SPREAD_AROUND_USUAL_HOURS = 0.4;

/** A Poisson process, so that one event says nothing about when the next will come. */
export function eventTimes(
  perDay: number,
  person: Person,
  [from, until]: Span,
  routine: number,
  random: Random,
): number[] {
  const times: number[] = [];
  for (let spent = random.exponential(); spent < perDay; spent += random.exponential()) {
    const usual =
      from + (random.normal(random.pick(person.usualHours), SPREAD_AROUND_USUAL_HOURS) - person.wakes) * HOUR;
    const time =
      random.chance(routine) && usual > from && usual < until ? usual : random.uniform(from, until);
    times.push(Math.floor(time / SECOND) * SECOND);
  }
  return [...new Set(times)];
}

export function simulateDay(
  person: Person,
  day: number,
  { seed, strength, routine, pickup }: Simulation,
): Day {
  const random = new Random(seed, 'day', person.id, day);
  const at = (hour: number): number =>
    person.clock.instant(day * DAY + Math.round((hour + random.uniform(-0.5, 0.5)) * 60) * MINUTE);
  const awake: Span = [at(person.wakes), at(person.sleeps)];
  const some = (perDay: number, event: ReportedEvent['event'], level?: () => number): ReportedEvent[] =>
    eventTimes(perDay, person, awake, routine, random).map((time) => ({
      time,
      received: time,
      event,
      level: level?.(),
    }));
  const daysQuit = day - (person.quitDay ?? Number.POSITIVE_INFINITY);
  const urges =
    daysQuit < 0
      ? some(person.cigarettesPerDay, 'smoke')
      : [
          ...some(person.lapsesPerDay, 'lapse'),
          ...some(1 + 4 * Math.exp(-daysQuit / 14), 'craving', () => 4 + random.below(2)),
        ];
  const mild = daysQuit < 0 ? [] : some(1, 'craving', () => 1 + random.below(3));
  const silent = random.chance(SILENT_DAYS);
  const reports = silent ? [] : [...urges, ...mild].sort((a, b) => a.time - b.time);
  const gap = (minutes: number): Span => {
    const from = random.uniform(...awake);
    return [from, from + minutes * MINUTE];
  };
  return {
    awake,
    gaps: [
      gap(random.uniform(1, 8)),
      gap(random.uniform(1, 8)),
      ...(random.chance(DAYS_WITH_A_LONG_GAP) ? [gap(random.uniform(30, 300))] : []),
    ],
    reports,
    checkIn: silent ? undefined : awake[1] - 30 * MINUTE,
    restless: urges
      .map(({ time }): Span => [time - random.uniform(6, 12) * MINUTE, time])
      .filter(() => random.chance(strength)),
    handling: reports
      .map(({ time }): Span => [time - 25 * SECOND, time + 25 * SECOND])
      .filter(() => random.chance(pickup)),
  };
}
