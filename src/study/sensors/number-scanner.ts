import { POWERS_OF_TEN, parseNumber } from '../cells.ts';
import type { TableLayout } from '../row.ts';
import { checkedReading, Unusual } from './batch.ts';
import { type CellBytes, NEWLINE, RETURN, type Seen } from './cell-bytes.ts';

const MINUS = 45;
const ZERO = 48;
/** So many fit a 32-bit integer, and stay under the largest possible reading. */
const SHORT_DIGITS = 7;
const SIGNED_POWERS = Float64Array.from([...POWERS_OF_TEN].flatMap((power) => [power, -power]));

/** Reads the channels' columns into `values`, which holds them all. */
export class NumberScanner {
  readonly #cells: CellBytes;
  readonly #values: Float32Array;
  readonly #decimal: TableLayout['decimal'];
  readonly #decimalMark: number;
  /** The last cell that was no plain decimal, such as NA. */
  #odd: Seen | undefined;
  #oddValue = 0;

  constructor(cells: CellBytes, values: Float32Array, decimal: TableLayout['decimal']) {
    this.#cells = cells;
    this.#values = values;
    this.#decimal = decimal;
    const mark = (decimal ?? '.').charCodeAt(0);
    // A decimal comma in a file of commas is always quoted.
    this.#decimalMark = mark === cells.delimiter ? -1 : mark;
  }

  /**
   * Reads neighbouring cells, each into `row` of the channel that starts at its place in `starts`, and
   * returns where the last ends. This is most of the file: a call for each cell would double the time.
   */
  read(start: number, row: number, starts: Int32Array): number {
    const { bytes, delimiter } = this.#cells;
    const values = this.#values;
    const decimalMark = this.#decimalMark;
    let at = start;
    for (let column = 0; ; at = (at + 1) | 0) {
      const cell = at;
      const index = (starts[column] + row) | 0;
      // 1 for a minus sign. A branch here would be guessed wrong half the time.
      const negative = ((bytes[at] ^ MINUS) - 1) >>> 31;
      let digits = 0;
      let decimals = 0;
      at = (at + negative) | 0;
      let byte = bytes[at];
      for (; (byte - ZERO) >>> 0 < 10; byte = bytes[at]) {
        digits = (Math.imul(digits, 10) + byte - ZERO) | 0;
        at = (at + 1) | 0;
      }
      let count = (at - cell - negative) | 0;
      if (byte === decimalMark) {
        const first = (at + 1) | 0;
        at = first;
        for (byte = bytes[at]; (byte - ZERO) >>> 0 < 10; byte = bytes[at]) {
          digits = (Math.imul(digits, 10) + byte - ZERO) | 0;
          at = (at + 1) | 0;
        }
        decimals = (at - first) | 0;
        count = (count + decimals) | 0;
      }
      const isEnd = byte === delimiter || byte === NEWLINE || byte === RETURN;
      if (isEnd && (count - 1) >>> 0 < SHORT_DIGITS)
        values[index] = digits / SIGNED_POWERS[(decimals << 1) | negative];
      else if (isEnd && at === cell) values[index] = Number.NaN;
      else if (isEnd && count > 0 && decimals < POWERS_OF_TEN.length)
        values[index] = checkedReading(this.#long(cell, at) / POWERS_OF_TEN[decimals]);
      else at = this.#readOdd(cell, index);
      if (++column === starts.length) return at;
      if (bytes[at] !== delimiter) throw new Unusual();
    }
  }

  /** The cell's digits as one number. */
  #long(start: number, end: number): number {
    const { bytes } = this.#cells;
    let digits = 0;
    for (let at = start; at < end; at++) if (bytes[at] >= ZERO) digits = 10 * digits + (bytes[at] - ZERO);
    return bytes[start] === MINUS ? -digits : digits;
  }

  #readOdd(start: number, index: number): number {
    const cells = this.#cells;
    if (!cells.isAgain(start, this.#odd)) {
      this.#odd = cells.cellAt(start);
      this.#oddValue = checkedReading(parseNumber(cells.text(this.#odd), 'sensor', this.#decimal));
    }
    this.#values[index] = this.#oddValue;
    return start + this.#odd.length;
  }
}
