// Rows of the sensors table, made as bytes: building them as strings takes several times as long.
import { csvCell } from '../../../core/csv.ts';
import { AXES, CHANNELS, type Sensor } from '../../../core/records.ts';
import { isoTime, MINUTE } from '../../../core/time.ts';
import { NEWLINE } from '../../sensors/cell-bytes.ts';
import { type Rows, STRIDE } from './rows.ts';

/** Readings are written to six decimals, far finer than any phone measures. */
export const PRECISION = 1e6;

const COMMA = 44;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const UTC = 90;
const PIECE_BYTES = 2 ** 18;
const LONGEST_CELL = 20;
/** The digits of 000 to 999, each in the first three bytes of a little-endian word. */
const THOUSAND = Uint32Array.from({ length: 1000 }, (_, n) =>
  [...String(n).padStart(3, '0')].reduce((word, digit, i) => word | (digit.charCodeAt(0) << (8 * i)), 0),
);

const encoder = new TextEncoder();

/** Writes at `start`, and returns where the number ends. */
function putNumber(view: DataView, start: number, value: number): number {
  let at = start;
  view.setUint8(at, MINUS);
  at += +(value < 0);
  const size = Math.abs(value);
  const whole = size | 0;
  if (whole < 10) view.setUint8(at++, ZERO + whole);
  else if (whole < 100) {
    view.setUint16(at, THOUSAND[whole] >>> 8, true);
    at += 2;
  } else for (const digit of String(whole)) view.setUint8(at++, digit.charCodeAt(0));
  const decimals = ((size - whole) * PRECISION + 0.5) | 0;
  if (decimals === 0) return at;
  view.setUint8(at, POINT);
  view.setUint32(at + 1, THOUSAND[(decimals / 1000) | 0], true);
  view.setUint32(at + 4, THOUSAND[decimals % 1000], true);
  at += 7;
  for (let rest = decimals; rest % 10 === 0; rest = (rest / 10) | 0) at--;
  return at;
}

/** One sensor's next reading. */
class Cursor {
  readonly #batches: Iterator<Rows>;
  rows: Rows = new Float64Array(0);
  at = -STRIDE;
  time = 0;

  constructor(batches: Iterable<Rows>) {
    this.#batches = batches[Symbol.iterator]();
    this.advance();
  }

  advance(): void {
    for (this.at += STRIDE; this.at >= this.rows.length; this.at = 0)
      this.rows = this.#batches.next().value ?? Float64Array.of(Number.POSITIVE_INFINITY);
    this.time = this.rows[this.at];
  }
}

/** One person's lines. Sensors that were read in the same millisecond share a line. */
export class SensorLines {
  count = 0;
  readonly #person: string;
  readonly #cursors: Cursor[];
  /** For each column after the time, which cursor and which of its numbers; none for an empty one. */
  readonly #sources: (Cursor | undefined)[];
  readonly #axes: number[];
  #minute = 0;
  /** A line up to its seconds, in words. */
  #opening = new Uint32Array(0);
  #openingBytes = 0;

  /** `columns` follow the participant and the time. Values must be rounded to `PRECISION`, and each sensor's rows in order. */
  constructor(person: string, sensors: [Sensor, Iterable<Rows>][], columns: string[]) {
    this.#person = csvCell(person);
    this.#cursors = sensors.map(([, batches]) => new Cursor(batches));
    const axesOf = (column: string): number[] =>
      sensors.map(([sensor]) => AXES[sensor].findIndex((channel) => CHANNELS[channel] === column) + 1);
    this.#sources = columns.map((column) => this.#cursors[axesOf(column).findIndex(Boolean)]);
    this.#axes = columns.map((column) => axesOf(column).find(Boolean) ?? 0);
  }

  #startMinute(time: number): void {
    this.#minute = time - (time % MINUTE);
    const text = `${this.#person},${isoTime(this.#minute).slice(0, -'00Z'.length)}`;
    const bytes = encoder.encode(`${text}   `);
    this.#openingBytes = bytes.length - 3;
    const view = new DataView(bytes.buffer);
    this.#opening = Uint32Array.from({ length: bytes.length >> 2 }, (_, word) =>
      view.getUint32(4 * word, true),
    );
  }

  /** The next lines, or nothing once all are made. */
  next(): Uint8Array {
    const [cursors, sources, axes] = [this.#cursors, this.#sources, this.#axes];
    const longest = 4 * this.#person.length + LONGEST_CELL * (axes.length + 2);
    const view = new DataView(new ArrayBuffer(PIECE_BYTES + longest));
    let at = 0;
    while (at < PIECE_BYTES) {
      let time = Number.POSITIVE_INFINITY;
      for (let i = 0; i < cursors.length; i++) if (cursors[i].time < time) time = cursors[i].time;
      if (time === Number.POSITIVE_INFINITY) break;
      if (time >= this.#minute + MINUTE) this.#startMinute(time);
      const opening = this.#opening;
      for (let word = 0; word < opening.length; word++) view.setUint32(at + 4 * word, opening[word], true);
      at += this.#openingBytes;
      const elapsed = (time - this.#minute) | 0;
      view.setUint32(at, (THOUSAND[(elapsed / 1000) | 0] >>> 8) | (POINT << 16), true);
      view.setUint32(at + 3, THOUSAND[elapsed % 1000] | (UTC << 24), true);
      at += 7;
      for (let column = 0; column < axes.length; column++) {
        const source = sources[column];
        view.setUint8(at++, COMMA);
        if (source !== undefined && source.time === time)
          at = putNumber(view, at, source.rows[source.at + axes[column]]);
      }
      view.setUint8(at++, NEWLINE);
      for (let i = 0; i < cursors.length; i++) if (cursors[i].time === time) cursors[i].advance();
      this.count++;
    }
    return new Uint8Array(view.buffer, 0, at);
  }
}
