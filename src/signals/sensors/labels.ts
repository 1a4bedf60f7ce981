import { countBelow, groupRows, type Rows, range } from '../../core/numbers.ts';
import { isHighCraving, type ReportedEvent } from '../../core/records.ts';
import { Clock, DAY } from '../../core/time.ts';
import type { Examples } from '../../evaluation/examples.ts';
import type { Participant } from '../../study/roster.ts';
import { WINDOW_MS, type Windows } from './windows.ts';

export const PHASES = ['before', 'after'] as const;
export type Phase = (typeof PHASES)[number];

export interface Labelling {
  /** `ahead` labels a window by what follows it, `own-slot` by what happened in it. */
  rule: 'ahead' | 'own-slot';
  gapMs: number;
  horizonMs: number;
  /** The days just before the quit date that belong to neither phase. */
  quitWindowDays: number;
}

export type Exclusion = 'quitWindow' | 'reportInGap' | 'silentDay' | 'smokingPhoto';

export interface Labelled extends Examples {
  /** The windows that have a label. */
  rows: Rows;
  /** A place in `PHASES`. */
  phase: Uint8Array;
  /** The instant by which the label was known. */
  knownAt: Float64Array;
  /** The person's events that had arrived by the window's end, and their windows up to then. */
  eventsSoFar: Float64Array;
  windowsSoFar: Float64Array;
  excluded: Record<Exclusion, number>;
  /** All events of the kinds that count, whether or not a window foretells them. */
  targetEvents: number;
}

/** For a person with no zone: the offsets that their readings were written with. */
function writtenClock({ end, localEnd }: Windows, own: Rows): Clock {
  const offsetOf = (row: number): number => localEnd[row] - end[row];
  const changes = [...own]
    .filter((row, i) => i > 0 && offsetOf(row) !== offsetOf(own[i - 1]))
    .map((row) => ({ from: end[row] - WINDOW_MS, zone: () => offsetOf(row) }));
  return new Clock(() => offsetOf(own[0]), changes);
}

function phaseOn(day: number, { quitDay }: Participant, quitWindowDays: number): Phase | undefined {
  if (quitDay === undefined || day < quitDay - quitWindowDays) return 'before';
  return day >= quitDay ? 'after' : undefined;
}

function isTarget(event: ReportedEvent, phase: Phase | undefined): boolean {
  return event.event === 'craving' ? phase === 'after' && isHighCraving(event) : phase !== undefined;
}

/** Labels every window, or says why it has no label. */
export function labelWindows(
  windows: Windows,
  people: readonly Participant[],
  labelling: Labelling,
): Labelled {
  const { count } = windows;
  const { gapMs, horizonMs, quitWindowDays } = labelling;
  const ahead = labelling.rule === 'ahead';
  const usable = new Uint8Array(count);
  const [personDay, event] = [new Int32Array(count), new Int32Array(count).fill(-1)];
  const [label, phase] = [new Uint8Array(count), new Uint8Array(count)];
  const [knownAt, eventsSoFar, windowsSoFar] = [0, 1, 2].map(() => new Float64Array(count));
  const excluded = { quitWindow: 0, reportInGap: 0, silentDay: 0, smokingPhoto: 0 };
  let targetEvents = 0;

  for (const [number, own] of groupRows(range(count), windows.person)) {
    const person = people[number];
    const clock = person.clock ?? writtenClock(windows, own);
    const phaseAt = (instant: number): Phase | undefined =>
      phaseOn(clock.day(instant), person, quitWindowDays);
    const reports = person.events.map(({ time }) => time);
    const targets = person.events.filter((reported) => isTarget(reported, phaseAt(reported.time)));
    const targetTimes = targets.map(({ time }) => time);
    const arrivals = Float64Array.from(targets, ({ received }) => received).sort();
    const photographed = Float64Array.from(person.smokingPhotos).sort();
    const activeDays = new Set([...reports, ...person.answers].map((instant) => clock.day(instant)));

    own.forEach((row, position) => {
      const end = windows.end[row];
      const from = ahead ? end + gapMs : end - WINDOW_MS;
      const until = ahead ? from + horizonMs : end;
      const next = countBelow(targetTimes, from);
      const positive = targetTimes[next] < until;
      // The label's period may cross midnight, and then both days must agree.
      const days = [clock.day(from), clock.day(until - 1)];
      const [current, later] = days.map((day) => phaseOn(day, person, quitWindowDays));
      label[row] = Number(positive);
      event[row] = positive ? targetEvents + next : -1;
      phase[row] = Number(current === 'after');
      personDay[row] = number * 2 ** 16 + Math.floor((windows.localEnd[row] - 1) / DAY);
      knownAt[row] = positive ? Math.max(until, targets[next].received) : until;
      eventsSoFar[row] = countBelow(arrivals, ahead ? end : from);
      windowsSoFar[row] = position;

      if (!current || !later) excluded.quitWindow++;
      else if (ahead && reports[countBelow(reports, end)] < from) excluded.reportInGap++;
      else if (ahead && !positive && !days.every((day) => activeDays.has(day))) excluded.silentDay++;
      else if (!positive && photographed[countBelow(photographed, from)] < until) excluded.smokingPhoto++;
      else usable[row] = 1;
    });
    targetEvents += targets.length;
  }
  const rows = range(count).filter((row) => usable[row] === 1);
  return {
    person: windows.person,
    time: windows.end,
    personDay,
    label,
    event,
    rows,
    phase,
    knownAt,
    eventsSoFar,
    windowsSoFar,
    excluded,
    targetEvents,
  };
}
