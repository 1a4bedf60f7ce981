import { closeSync, openSync, readSync, writeFileSync } from 'node:fs';
import { STANDARD_GRAVITY } from '../../../core/motion-units.ts';
import type { Chunk } from './merging.ts';
import { copyRow, type Rows, STRIDE, sortRows } from './rows.ts';

const ROWS_IN_MEMORY = 2 ** 19;
const CHUNK = STRIDE * 2 ** 12;

/** The readings of one sensor of one phone in one file, as they were written. */
export class Series {
  readonly chunks: Chunk[] = [];
  count = 0;
  /** The earliest instant. */
  start = Number.POSITIVE_INFINITY;
  /** How many have a length within a factor of two of gravity's, in g and in m/s². */
  inG = 0;
  inMetres = 0;
  /** Its place among the series that have rows in memory, or -1. */
  slot = -1;
}

function isNear(squared: number, length: number): boolean {
  return 4 * squared > length * length && squared < 4 * length * length;
}

/** Takes any number of readings in any order, and leaves them as sorted chunks: on disk, but for the last few. */
export class Sorter {
  readonly #file: number;
  readonly #arrived: Rows;
  readonly #sorted: Rows;
  readonly #slots: Int32Array;
  #held: Series[] = [];
  #count = 0;
  /** How many numbers are on disk. */
  #written = 0;

  constructor(file: string, room = ROWS_IN_MEMORY) {
    this.#file = openSync(file, 'w+');
    [this.#arrived, this.#sorted] = [new Float64Array(STRIDE * room), new Float64Array(STRIDE * room)];
    this.#slots = new Int32Array(room);
  }

  add(series: Series, time: number, x: number, y: number, z: number): void {
    if (this.#count === this.#slots.length) this.#spill();
    if (series.slot < 0) series.slot = this.#held.push(series) - 1;
    const rows = this.#arrived;
    const at = STRIDE * this.#count;
    rows[at] = time;
    rows[at + 1] = x;
    rows[at + 2] = y;
    rows[at + 3] = z;
    this.#slots[this.#count++] = series.slot;
    series.count++;
    if (time < series.start) series.start = time;
    const squared = x * x + y * y + z * z;
    if (isNear(squared, 1)) series.inG++;
    else if (isNear(squared, STANDARD_GRAVITY)) series.inMetres++;
  }

  #spill(): void {
    this.finish();
    writeFileSync(this.#file, this.#sorted);
    this.#written += this.#sorted.length;
  }

  /** Gives each series the chunks of its latest rows. Nothing may be added afterwards. */
  finish(): void {
    const [slots, arrived, sorted, count] = [this.#slots, this.#arrived, this.#sorted, this.#count];
    const starts = new Int32Array(this.#held.length + 1);
    // Rows mostly come in long runs of one series.
    const eachRun = (visit: (slot: number, from: number, to: number) => void): void => {
      for (let from = 0, to = 1; from < count; from = to++) {
        while (to < count && slots[to] === slots[from]) to++;
        visit(slots[from], STRIDE * from, STRIDE * to);
      }
    };
    eachRun((slot, from, to) => {
      starts[slot + 1] += to - from;
    });
    for (let slot = 1; slot < starts.length; slot++) starts[slot] += starts[slot - 1];
    const ends = starts.slice();
    eachRun((slot, from, to) => {
      if (to - from === STRIDE) copyRow(arrived, from, sorted, ends[slot]);
      else sorted.set(arrived.subarray(from, to), ends[slot]);
      ends[slot] += to - from;
    });
    for (const [slot, series] of this.#held.entries()) {
      sortRows(sorted.subarray(starts[slot], ends[slot]));
      for (let at = starts[slot]; at < ends[slot]; at += CHUNK) {
        const [start, length] = [this.#written + at, Math.min(CHUNK, ends[slot] - at)];
        series.chunks.push({
          first: sorted[at],
          last: sorted[at + length - STRIDE],
          load: () => this.#load(start, length),
        });
      }
      series.slot = -1;
    }
    [this.#held, this.#count] = [[], 0];
  }

  #load(start: number, length: number): Rows {
    if (start >= this.#written)
      return this.#sorted.slice(start - this.#written, start - this.#written + length);
    const rows = new Float64Array(length);
    readSync(this.#file, rows, 0, rows.byteLength, start * rows.BYTES_PER_ELEMENT);
    return rows;
  }

  close(): void {
    closeSync(this.#file);
  }
}
