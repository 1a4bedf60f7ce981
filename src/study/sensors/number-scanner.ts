import { type DecimalMark, POWERS_OF_TEN } from '../cells.ts';
import { Unusual } from './batch.ts';
import { bytesBefore, type CellBytes, HIGH_BITS, NEWLINE, RETURN, WORD } from './cell-bytes.ts';

const MINUS = 45;
const ZERO = 48;
const LOWER_E = 101;
const LOWER_CASE = 32;
/** So many fit a 32-bit integer. */
const SHORT_DIGITS = 9;
/** Fewer before the point stay under the largest possible reading. */
const SHORT_WHOLE_DIGITS = 8;
const SIGNED_POWERS = Float64Array.from([...POWERS_OF_TEN].flatMap((power) => [power, -power]));

/** 1 or 0. A branch here would be guessed wrong half the time. */
function minusSigns(byte: number): number {
  return ((byte ^ MINUS) - 1) >>> 31;
}

/** The number that four digits make, each given as 0 to 9. */
function fourDigits(word: number): number {
  const pairs = (Math.imul(word, 10) + (word >> 8)) & 0xff00ff;
  return 100 * (pairs & 0xff) + (pairs >> 16);
}

export interface NumberRules {
  decimal: DecimalMark | undefined;
  largest: number;
  /** Reads a cell that is no plain number, or is past `largest`, into `index`. Returns where it ends. */
  readOdd(start: number, index: number): number;
}

/** Reads numbers straight from bytes into `values`. An empty cell is NaN. */
export class NumberScanner {
  readonly #cells: CellBytes;
  readonly #values: Float32Array | Float64Array;
  readonly #largest: number;
  readonly #readOdd: NumberRules['readOdd'];
  readonly #decimalMark: number;
  /** Phones write some fifteen digits to a number. */
  #areLong = false;

  constructor(cells: CellBytes, values: Float32Array | Float64Array, rules: NumberRules) {
    this.#cells = cells;
    this.#values = values;
    this.#largest = rules.largest;
    this.#readOdd = rules.readOdd;
    const mark = (rules.decimal ?? '.').charCodeAt(0);
    // A decimal comma in a file of commas is always quoted.
    this.#decimalMark = mark === cells.delimiter ? -1 : mark;
  }

  /**
   * Reads neighbouring cells, each into `row` past its place in `starts`, and returns where the last ends.
   * This is most of a file: a call for each cell would double the time.
   */
  read(start: number, row: number, starts: Int32Array): number {
    if (this.#areLong) return this.readLong(start, row, starts, 0);
    const { bytes, delimiter } = this.#cells;
    const values = this.#values;
    const decimalMark = this.#decimalMark;
    let at = start;
    for (let column = 0; ; at = (at + 1) | 0) {
      const cell = at;
      const index = (starts[column] + row) | 0;
      const negative = minusSigns(bytes[at]);
      let digits = 0;
      let decimals = 0;
      at = (at + negative) | 0;
      let byte = bytes[at];
      for (; (byte - ZERO) >>> 0 < 10; byte = bytes[at]) {
        digits = (Math.imul(digits, 10) + byte - ZERO) | 0;
        at = (at + 1) | 0;
      }
      const wholeDigits = (at - cell - negative) | 0;
      if (byte === decimalMark) {
        const first = (at + 1) | 0;
        at = first;
        for (byte = bytes[at]; (byte - ZERO) >>> 0 < 10; byte = bytes[at]) {
          digits = (Math.imul(digits, 10) + byte - ZERO) | 0;
          at = (at + 1) | 0;
        }
        decimals = (at - first) | 0;
      }
      const count = (wholeDigits + decimals) | 0;
      const isEnd = byte === delimiter || byte === NEWLINE || byte === RETURN;
      if (isEnd && (count - 1) >>> 0 < SHORT_DIGITS && wholeDigits < SHORT_WHOLE_DIGITS)
        values[index] = digits / SIGNED_POWERS[(decimals << 1) | negative];
      else if (isEnd && at === cell) values[index] = Number.NaN;
      else {
        this.#areLong = count > SHORT_DIGITS;
        return this.readLong(cell, row, starts, column);
      }
      if (++column === starts.length) return at;
      if (bytes[at] !== delimiter) throw new Unusual();
    }
  }

  /** The same from the column `first` on, for any cell. It takes four digits at a time. */
  readLong(start: number, row: number, starts: Int32Array, first: number): number {
    const { words, delimiter } = this.#cells;
    const values = this.#values;
    const decimalMark = this.#decimalMark;
    const largest = this.#largest;
    let at = start | 0;
    for (let column = first; ; at = (at + 1) | 0) {
      const cell = at;
      const negative = minusSigns(words.getUint8(at));
      at = (at + negative) | 0;
      let digits = 0;
      let point = -1;
      let byte = 0;
      for (;;) {
        const word = (words.getInt32(at, true) - 0x30303030) | 0;
        const notDigits = (word | (word + 0x76767676)) & HIGH_BITS;
        if (notDigits === 0) {
          digits = 1e4 * digits + fourDigits(word);
          at = (at + WORD) | 0;
          continue;
        }
        const count = bytesBefore(notDigits);
        digits = POWERS_OF_TEN[count] * digits + fourDigits((word << 8) << (24 - 8 * count));
        at = (at + count) | 0;
        byte = words.getUint8(at);
        if (point >= 0 || byte !== decimalMark) break;
        point = at = (at + 1) | 0;
      }
      const hasDigits = at - cell - negative > (point < 0 ? 0 : 1);
      let decimals = point < 0 ? 0 : at - point;
      // Not E+, with which a spreadsheet writes what it has rounded.
      if ((byte | LOWER_CASE) === LOWER_E) {
        const isSmall = words.getUint8(at + 1) === MINUS;
        let exponent = 0;
        for (at += isSmall ? 2 : 1; (words.getUint8(at) - ZERO) >>> 0 < 10 && exponent < 100; at++)
          exponent = 10 * exponent + (words.getUint8(at) - ZERO);
        decimals += isSmall ? exponent : -exponent;
        byte = exponent === 0 ? 0 : words.getUint8(at);
        for (; decimals < 0; decimals++) digits *= 10;
      }
      const isEnd = byte === delimiter || byte === NEWLINE || byte === RETURN;
      const isPlain = isEnd && hasDigits && decimals < POWERS_OF_TEN.length;
      const index = starts[column] + row;
      if (isPlain && digits <= largest * POWERS_OF_TEN[decimals])
        values[index] = digits / SIGNED_POWERS[(decimals << 1) | negative];
      else if (isEnd && at === cell) values[index] = Number.NaN;
      else at = this.#readOdd(cell, index);
      if (++column === starts.length) return at;
      if (words.getUint8(at) !== delimiter) throw new Unusual();
    }
  }
}
