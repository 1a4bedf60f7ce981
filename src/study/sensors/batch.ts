import { quote, UnlitError } from '../../core/errors.ts';
import { CHANNELS, type Readings, TRIGGERS } from '../../core/records.ts';
import { HOUR } from '../../core/time.ts';
import { isMissing, parseChoice } from '../cells.ts';
import { instantOf, type Participant, type Roster } from '../roster.ts';
import type { TableLayout } from '../row.ts';
import { parseTime } from '../times.ts';

/** Stands for the offset of a time that was written without one. No real offset is 1 ms. */
export const NO_OFFSET = 1;
/** Direct sunlight is about 100,000 lux, and no other sensor comes near that. */
export const LARGEST_READING = 1e7;

/** Readings as a file has them: `person` points into `ids`, and `time` is a wall time. */
export interface WrittenReadings extends Readings {
  ids: string[];
}

/** In memory that threads can share. The channels lie in one buffer. */
export function emptyReadings({ columns }: TableLayout, rows: number): WrittenReadings {
  const room = (bytes: number): SharedArrayBuffer => new SharedArrayBuffer(rows * bytes);
  const present = CHANNELS.filter((name) => columns.has(name));
  const values = room(4 * present.length);
  return {
    count: 0,
    ids: [],
    person: new Int32Array(room(4)),
    time: new Float64Array(room(8)),
    offset: new Int32Array(room(4)),
    trigger: new Uint8Array(room(1)),
    received: columns.has('received') ? new Float64Array(room(8)) : undefined,
    channels: CHANNELS.map((name) =>
      columns.has(name) ? new Float32Array(values, 4 * rows * present.indexOf(name), rows) : undefined,
    ),
  };
}

/** From a person's wall times to instants. One offset serves an hour that starts and ends with it. */
function wallReader(person: Participant): (wall: number) => number {
  const offsetAt = (wall: number): number => wall - instantOf(person, { wall, offset: undefined });
  let hour = Number.NaN;
  let offset: number | undefined;
  return (wall) => {
    if (!(wall >= hour && wall < hour + HOUR)) {
      hour = wall - (wall % HOUR);
      offset = offsetAt(hour);
      if (offset !== offsetAt(hour + HOUR - 1)) offset = undefined;
    }
    return wall - (offset ?? offsetAt(wall));
  };
}

/** Turns ids into the roster's people and wall times into instants, in place. */
export function resolveReadings(batch: WrittenReadings, roster: Roster, file: string): Readings {
  const { count, person, time, offset } = batch;
  const people = batch.ids.map((id) => roster.get(id, file));
  const readers = people.map(wallReader);
  const indices = Int32Array.from(people, ({ index }) => index);
  for (let row = 0; row < count; row++) {
    if (offset[row] === NO_OFFSET) {
      time[row] = readers[person[row]](time[row]);
      offset[row] = 0;
    } else if (offset[row] !== 0) time[row] -= offset[row];
    person[row] = indices[person[row]];
  }
  return batch;
}

export function triggerBit(text: string): number {
  return isMissing(text) ? 0 : 1 << TRIGGERS.indexOf(parseChoice(text, 'trigger', TRIGGERS));
}

/** For a quick reader, which does not know whose zone a time without an offset is in. */
export function arrivalIn(text: string, { dateOrder }: TableLayout): number {
  if (isMissing(text)) return Number.NaN;
  const { wall, offset } = parseTime(text, dateOrder);
  if (offset === undefined) throw new Unusual();
  return wall - offset;
}

export function checkedReading(value: number): number {
  if (!(Math.abs(value) > LARGEST_READING)) return value;
  throw new UnlitError(
    'bad-input',
    `${quote(String(value))} is not a possible sensor reading.`,
    'Correct it, or leave the cell empty.',
  );
}

/** Thrown by a quick reader that meets something only the row reader understands. */
export class Unusual extends Error {}
