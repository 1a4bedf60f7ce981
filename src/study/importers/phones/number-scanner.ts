import { LARGEST_READING } from '../../sensors/batch.ts';
import { EARLIEST, LATEST } from '../../times.ts';

/** Where a comma-separated file has what is wanted of it. */
export interface NumberLayout {
  width: number;
  /** The column of the time, and then those of the values. */
  numbers: number[];
  /** The columns that say whose a row is. */
  keys: number[];
  /** Milliseconds in one unit of the time. */
  tick: number;
}

/** Takes a row's instant and then its values. The array is reused. */
export type Sink = (row: Float64Array) => void;

const [NEWLINE, RETURN, QUOTE, COMMA, MINUS, POINT, ZERO, EXPONENT] = [...'\n\r",-.0e'].map((own) =>
  own.charCodeAt(0),
);
const LOWER_CASE = 32;
/** A column's role is its place in `numbers`, or one of these. */
const [KEY, OTHER] = [-1, -2];
const POWERS_OF_TEN = Float64Array.from({ length: 309 }, (_, power) => Number(`1e${power}`));

const decoder = new TextDecoder();

/** Reads rows of plain numbers straight from bytes, and stops at any line that is something else. */
export class NumberScanner {
  /** How many lines it has read. */
  lines = 0;
  readonly #layout: NumberLayout;
  readonly #roles: Int16Array;
  readonly #row: Float64Array;
  readonly #sinkFor: (keys: string[]) => Sink;
  #sink: Sink | undefined;
  /** Where each cell of the line in hand starts. */
  readonly #starts: Int32Array;

  constructor(layout: NumberLayout, sinkFor: (keys: string[]) => Sink) {
    const { width, numbers, keys } = layout;
    this.#layout = layout;
    this.#roles = Int16Array.from({ length: width }, (_, column) =>
      numbers.includes(column) ? numbers.indexOf(column) : keys.includes(column) ? KEY : OTHER,
    );
    this.#row = new Float64Array(numbers.length);
    this.#starts = new Int32Array(width + 1);
    this.#sinkFor = sinkFor;
  }

  #keysIn(bytes: Uint8Array): string[] {
    return this.#layout.keys.map((column) =>
      decoder
        .decode(bytes.subarray(this.#starts[column], this.#starts[column + 1] - 1))
        .trim()
        .replace(/^"|"$/g, ''),
    );
  }

  /** `bytes` ends with a line's end. Returns where it stopped: there, or at the start of an unusual line. */
  scan(bytes: Uint8Array, from: number): number {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const [roles, row, starts, { tick }] = [this.#roles, this.#row, this.#starts, this.#layout];
    /** Where each text cell was in the line before, and its length with its comma. */
    const [earlier, lengths] = [new Int32Array(roles.length), new Int32Array(roles.length)];
    const lastWord = bytes.length - 4;
    let line = from;
    for (let at = from; at < bytes.length; line = at) {
      for (let column = 0; column < roles.length; column++) {
        const role = roles[column];
        const start = at;
        starts[column] = start;
        let byte = bytes[at];
        if (role >= 0) {
          // 1 for a minus sign. A branch here would be guessed wrong half the time.
          const negative = ((byte ^ MINUS) - 1) >>> 31;
          at += negative;
          let digits = 0;
          let point = -1;
          for (;;) {
            // Four digits at once, as these files write some fifteen to a number.
            for (; at <= lastWord; at += 4) {
              const word = (view.getInt32(at, true) - 0x30303030) | 0;
              if ((word | (word + 0x76767676)) & 0x80808080) break;
              const pairs = (Math.imul(word, 10) + (word >> 8)) & 0xff00ff;
              digits = 1e4 * digits + (100 * (pairs & 0xff) + (pairs >> 16));
            }
            for (byte = bytes[at]; (byte - ZERO) >>> 0 < 10; byte = bytes[++at])
              digits = 10 * digits + (byte - ZERO);
            if (byte !== POINT || point >= 0) break;
            point = ++at;
          }
          if (at - start - negative === Number(point >= 0)) return line;
          let power = point < 0 ? 0 : point - at;
          if ((byte | LOWER_CASE) === EXPONENT) {
            const sign = bytes[at + 1] === MINUS ? -1 : 1;
            at += sign < 0 ? 2 : 1;
            let exponent = 0;
            for (byte = bytes[at]; (byte - ZERO) >>> 0 < 10; byte = bytes[++at])
              exponent = 10 * exponent + (byte - ZERO);
            if (exponent === 0) return line;
            power += sign * exponent;
          }
          const size = power > 0 ? digits * POWERS_OF_TEN[power] : digits / POWERS_OF_TEN[0 - power];
          if (!(size < (role === 0 ? Number.MAX_VALUE : LARGEST_READING))) return line;
          row[role] = (1 - 2 * negative) * size;
        } else {
          // Text mostly repeats the line before, in whole or in its start.
          const [before, length] = [earlier[column], lengths[column]];
          let same = 0;
          if (at + length <= lastWord) {
            while (same + 4 <= length && view.getInt32(at + same) === view.getInt32(before + same)) same += 4;
          }
          while (same < length && bytes[at + same] === bytes[before + same]) same++;
          if (same === length && length > 0) at += length - 1;
          else {
            if (role === KEY) this.#sink = undefined;
            if (byte === QUOTE) {
              while (bytes[++at] !== QUOTE) if (bytes[at] === NEWLINE) return line;
              at++;
            } else {
              at += same;
              for (byte = bytes[at]; byte !== COMMA && byte !== NEWLINE; ) byte = bytes[++at];
            }
          }
          byte = bytes[at];
          earlier[column] = start;
          lengths[column] = at + 1 - start;
        }
        if (byte === RETURN) byte = bytes[++at];
        if (byte !== (column + 1 < roles.length ? COMMA : NEWLINE)) return line;
        at++;
      }
      starts[roles.length] = at;
      row[0] = Math.round(row[0] * tick);
      if (!(row[0] >= EARLIEST && row[0] < LATEST)) return line;
      this.#sink ??= this.#sinkFor(this.#keysIn(bytes));
      this.#sink(row);
      this.lines++;
    }
    return line;
  }
}
