import { fromEpochMilliseconds, toZonedDateTimeISO } from 'temporal-polyfill/fns/Instant';
import { offsetNanoseconds } from 'temporal-polyfill/fns/ZonedDateTime';
import { quote, UnlitError } from './errors.ts';
import { countBelow } from './numbers.ts';

// An instant is milliseconds since 1970 in UTC. A wall time is what a local clock shows, counted
// the same way, so wall = instant + offset.
export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const WEEK = 7 * DAY;

/** From an instant to its offset from UTC, in milliseconds. */
export type Zone = (instant: number) => number;

const zones = new Map<string, Zone>();

function loadZone(name: string): Zone {
  const exact = (instant: number): number =>
    offsetNanoseconds(toZonedDateTimeISO(fromEpochMilliseconds(instant), name)) / 1e6;
  try {
    exact(0);
  } catch {
    throw new UnlitError(
      'bad-input',
      `${quote(name)} is not a time zone.`,
      'Use an IANA name such as Europe/London or America/New_York.',
    );
  }
  const known = new Map<number, number>();
  const atStartOf = (unit: number, instant: number): number => {
    const start = Math.floor(instant / unit) * unit;
    if (!known.has(start)) known.set(start, exact(start));
    return known.get(start) as number;
  };
  // Asking Temporal is slow, and on all but two days a year one answer serves the whole day.
  return (instant) => {
    const offset = atStartOf(DAY, instant);
    return offset === atStartOf(DAY, instant + DAY) ? offset : atStartOf(MINUTE, instant);
  };
}

export function zoneNamed(name: string): Zone {
  const zone = zones.get(name) ?? loadZone(name);
  zones.set(name, zone);
  return zone;
}

export interface ZoneChange {
  from: number;
  zone: Zone;
}

/** One person's local time, through clock changes and travel. */
export class Clock {
  readonly #zones: Zone[];
  readonly #changedAt: number[];

  constructor(first: Zone, changes: readonly ZoneChange[] = []) {
    const sorted = changes.toSorted((a, b) => a.from - b.from);
    this.#zones = [first, ...sorted.map(({ zone }) => zone)];
    this.#changedAt = sorted.map(({ from }) => from);
  }

  #zoneIndex(instant: number): number {
    return countBelow(this.#changedAt, instant + 1);
  }

  offsetAt(instant: number): number {
    return this.#zones[this.#zoneIndex(instant)](instant);
  }

  wall(instant: number): number {
    return instant + this.offsetAt(instant);
  }

  /** The local date, as days since 1970. */
  day(instant: number): number {
    return Math.floor(this.wall(instant) / DAY);
  }

  /** A repeated wall time is its first occurrence; a skipped one keeps the offset before the skip. */
  instant(wall: number): number {
    const [before, after] = [wall - DAY, wall + DAY];
    let earliest = Number.POSITIVE_INFINITY;
    for (let index = this.#zoneIndex(before); index <= this.#zoneIndex(after); index++) {
      for (const offset of [this.#zones[index](before), this.#zones[index](after)]) {
        if (this.offsetAt(wall - offset) === offset) earliest = Math.min(earliest, wall - offset);
      }
    }
    return Number.isFinite(earliest) ? earliest : wall - this.offsetAt(before);
  }
}

const TWO_DIGITS = Array.from({ length: 60 }, (_, number) => String(number).padStart(2, '0'));
let latest = { day: 0, date: '1970-01-01T' };

/** `Date` is slow to write one, and in a table most are of the same day as the one before. */
export function isoTime(instant: number): string {
  const day = Math.floor(Math.trunc(instant) / DAY);
  if (day !== latest.day) latest = { day, date: new Date(instant).toISOString().slice(0, -13) };
  const since = Math.trunc(instant) - day * DAY;
  const part = (unit: number): string => TWO_DIGITS[Math.floor(since / unit) % 60];
  const fraction = since % SECOND > 0 ? `.${String(since % SECOND).padStart(3, '0')}` : '';
  return `${latest.date}${part(HOUR)}:${part(MINUTE)}:${part(SECOND)}${fraction}Z`;
}

export function isoDate(day: number): string {
  return isoTime(day * DAY).slice(0, 10);
}
