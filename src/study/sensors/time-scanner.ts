import { HOUR, MINUTE, SECOND } from '../../core/time.ts';
import { type DateOrder, EARLIEST, LATEST, parseTime } from '../times.ts';
import { NO_OFFSET, type WrittenReadings } from './batch.ts';
import type { CellBytes, Seen } from './cell-bytes.ts';

const POINT = 46;
const ZERO = 48;
const COLON = 58;
const WITHIN_AN_HOUR = /^([ -~]*[ T](?:[01]?\d|2[0-3]):)[0-5]\d:[0-5]\d(?:\.\d+)?([ Z"+-][ -~]*|)$/;

/** Reads the time column. Most times are in the hour of the one before, or else epoch times. */
export class TimeScanner {
  readonly #cells: CellBytes;
  readonly #time: Float64Array;
  readonly #offset: Int32Array;
  readonly #order: DateOrder | undefined;
  /** The last time that was parsed in full: its hour, and its bytes around the minutes and seconds. */
  #hour: { wall: number; offset: number; before: Seen; after: Seen } | undefined;

  constructor(cells: CellBytes, { time, offset }: WrittenReadings, order: DateOrder | undefined) {
    this.#cells = cells;
    this.#time = time;
    this.#offset = offset;
    this.#order = order;
  }

  /** Takes where the cell starts, and returns where it ends. */
  read(start: number, row: number): number {
    const cells = this.#cells;
    const { bytes } = cells;
    const hour = this.#hour;
    if (!hour) return this.#readEpoch(start, row);
    if (!cells.repeats(start, hour.before)) return this.#parse(start, row);
    let at = start + hour.before.length;
    const minutes = sixtieths(bytes, at);
    const seconds = sixtieths(bytes, at + 3);
    if ((minutes | seconds) < 0 || bytes[at + 2] !== COLON) return this.#parse(start, row);
    let elapsed = minutes * MINUTE + seconds * SECOND;
    at += 5;
    if (bytes[at] === POINT)
      for (let unit = 100; (bytes[++at] - ZERO) >>> 0 < 10; unit = (unit / 10) | 0)
        elapsed += unit * (bytes[at] - ZERO);
    const end = at + hour.after.length;
    if (!cells.repeats(at, hour.after) || !cells.endsCell(end)) return this.#parse(start, row);
    this.#time[row] = hour.wall + elapsed;
    this.#offset[row] = hour.offset;
    return end;
  }

  /** The first 13 digits are the milliseconds, whether the unit is seconds or a smaller one. */
  #readEpoch(start: number, row: number): number {
    const { bytes } = this.#cells;
    let at = start;
    let instant = 0;
    for (; (bytes[at] - ZERO) >>> 0 < 10; at++)
      if (at - start < 13) instant = 10 * instant + (bytes[at] - ZERO);
    const digits = at - start;
    if (digits === 10) {
      instant *= SECOND;
      if (bytes[at] === POINT && (bytes[at + 1] - ZERO) >>> 0 < 10)
        for (let unit = 100; (bytes[++at] - ZERO) >>> 0 < 10; unit = (unit / 10) | 0)
          instant += unit * (bytes[at] - ZERO);
    } else if (digits !== 13 && digits !== 16 && digits !== 19) return this.#parse(start, row);
    if (instant < EARLIEST || instant >= LATEST || !this.#cells.endsCell(at)) return this.#parse(start, row);
    this.#time[row] = instant;
    this.#offset[row] = 0;
    return at;
  }

  #parse(start: number, row: number): number {
    const cell = this.#cells.cellAt(start);
    const end = start + cell.length;
    const written = this.#cells.written(cell);
    const { wall, offset = NO_OFFSET } = parseTime(this.#cells.text(cell, written), this.#order);
    this.#time[row] = wall;
    this.#offset[row] = offset;
    const [, before, after] = WITHIN_AN_HOUR.exec(written) ?? [];
    this.#hour = before
      ? {
          wall: wall - (wall % HOUR),
          offset,
          before: { start, length: before.length },
          after: { start: end - after.length, length: after.length },
        }
      : undefined;
    return end;
  }
}

/** From 0 to 59, or -1. */
function sixtieths(bytes: Uint8Array, at: number): number {
  const tens = bytes[at] - ZERO;
  const units = bytes[at + 1] - ZERO;
  return tens >>> 0 < 6 && units >>> 0 < 10 ? 10 * tens + units : -1;
}
