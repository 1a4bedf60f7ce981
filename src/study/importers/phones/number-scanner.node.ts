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

const NEWLINE = 10;
const RETURN = 13;
const QUOTE = 34;
const COMMA = 44;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const LOWER_E = 101;
const LOWER_CASE = 32;
/** A column's role is its place in `numbers`, or one of these. */
const KEY = -1;
const OTHER = -2;
const POWERS_OF_TEN = Float64Array.from({ length: 309 }, (_, power) => Number(`1e${power}`));

// Bytes are taken four at a time, as a little-endian word: these files write some fifteen digits to a number.
const WORD = 4;
const HIGH_BITS = 0x80808080 | 0;

/** How many bytes come before the first that has its high bit set. */
function bytesBefore(marks: number): number {
  return (31 - Math.clz32(marks & -marks)) >> 3;
}

/** The number that four digits make, each given as 0 to 9. */
function fourDigits(word: number): number {
  const pairs = (Math.imul(word, 10) + (word >> 8)) & 0xff00ff;
  return 100 * (pairs & 0xff) + (pairs >> 16);
}

/** Where the cell that starts at `start` ends; -1 if a quote is left open. */
function endOfText(view: DataView, start: number): number {
  let at = start;
  if (view.getUint8(at) === QUOTE) {
    while (view.getUint8(++at) !== QUOTE) if (view.getUint8(at) === NEWLINE) return -1;
    return at + 1;
  }
  for (;;) {
    const word = view.getInt32(at, true);
    const upToCommas = (word - 0x2d2d2d2d) & ~word & HIGH_BITS;
    if (upToCommas === 0) at += WORD;
    else {
      at += bytesBefore(upToCommas);
      if (view.getUint8(at) === COMMA || view.getUint8(at) === NEWLINE) return at;
      at++;
    }
  }
}

function isSame(view: DataView, a: number, b: number, length: number): boolean {
  let i = 0;
  for (; i + WORD <= length; i += WORD)
    if (view.getInt32(a + i, true) !== view.getInt32(b + i, true)) return false;
  for (; i < length; i++) if (view.getUint8(a + i) !== view.getUint8(b + i)) return false;
  return true;
}

/** With room for a last word to overrun. All scanners share it, as each is done with it before any other runs. */
let padded = Buffer.alloc(0);

/** Reads rows of plain numbers straight from bytes, and hands on any line that is something else. */
export class NumberScanner {
  /** How many lines it has read itself. */
  lines = 0;
  readonly #layout: NumberLayout;
  readonly #roles: Int32Array;
  readonly #row: Float64Array;
  readonly #sinkFor: (keys: string[]) => Sink;
  #sink: Sink | undefined;
  /** Where each key was last seen, and its length. */
  readonly #starts: Int32Array;
  readonly #lengths: Int32Array;

  constructor(layout: NumberLayout, sinkFor: (keys: string[]) => Sink) {
    const { width, numbers, keys } = layout;
    this.#layout = layout;
    this.#roles = Int32Array.from({ length: width }, (_, column) =>
      numbers.includes(column) ? numbers.indexOf(column) : keys.includes(column) ? KEY : OTHER,
    );
    this.#row = new Float64Array(numbers.length);
    [this.#starts, this.#lengths] = [new Int32Array(width), new Int32Array(width)];
    this.#sinkFor = sinkFor;
  }

  #keys(): string[] {
    return this.#layout.keys.map((column) =>
      padded
        .toString('utf8', this.#starts[column], this.#starts[column] + this.#lengths[column])
        .replace(/^"|"$/g, '')
        .trim(),
    );
  }

  /** Returns where the line ends, or -1 if it is unusual. */
  #line(view: DataView, from: number): number {
    const roles = this.#roles;
    const row = this.#row;
    let at = from;
    for (let column = 0; column < roles.length; column++) {
      const role = roles[column];
      const start = at;
      if (role >= 0) {
        // 1 for a minus sign. A branch here would be guessed wrong half the time.
        const negative = ((view.getUint8(at) ^ MINUS) - 1) >>> 31;
        at += negative;
        let digits = 0;
        let point = -1;
        for (;;) {
          const word = (view.getInt32(at, true) - 0x30303030) | 0;
          const notDigits = (word | (word + 0x76767676)) & HIGH_BITS;
          if (notDigits === 0) {
            digits = 1e4 * digits + fourDigits(word);
            at += WORD;
            continue;
          }
          const count = bytesBefore(notDigits);
          digits = POWERS_OF_TEN[count] * digits + fourDigits((word << 8) << (24 - 8 * count));
          at += count;
          if (point >= 0 || view.getUint8(at) !== POINT) break;
          point = ++at;
        }
        if (at - start - negative === (point < 0 ? 0 : 1)) return -1;
        let power = point < 0 ? 0 : point - at;
        if ((view.getUint8(at) | LOWER_CASE) === LOWER_E) {
          const isSmall = view.getUint8(at + 1) === MINUS;
          let exponent = 0;
          for (at += isSmall ? 2 : 1; (view.getUint8(at) - ZERO) >>> 0 < 10; at++)
            exponent = 10 * exponent + (view.getUint8(at) - ZERO);
          if (exponent === 0) return -1;
          power += isSmall ? -exponent : exponent;
        }
        const size = power > 0 ? digits * POWERS_OF_TEN[power] : digits / POWERS_OF_TEN[0 - power];
        if (role > 0 && !(size < LARGEST_READING)) return -1;
        row[role] = (1 - 2 * negative) * size;
      } else {
        at = endOfText(view, start);
        if (at < 0) return -1;
        if (
          role === KEY &&
          !(at - start === this.#lengths[column] && isSame(view, start, this.#starts[column], at - start))
        ) {
          this.#sink = undefined;
          this.#starts[column] = start;
          this.#lengths[column] = at - start;
        }
      }
      if (view.getUint8(at) === RETURN) at++;
      if (view.getUint8(at++) !== (column + 1 < roles.length ? COMMA : NEWLINE)) return -1;
    }
    row[0] = Math.round(row[0] * this.#layout.tick);
    if (!(row[0] >= EARLIEST && row[0] < LATEST)) return -1;
    this.#sink ??= this.#sinkFor(this.#keys());
    this.#sink(row);
    this.lines++;
    return at;
  }

  /** `bytes` holds whole lines, of which the last need not be ended. */
  scan(bytes: Buffer, onUnusual: (line: string) => void): void {
    if (padded.length <= bytes.length + WORD) padded = Buffer.alloc(2 * bytes.length + 2 * WORD);
    padded[bytes.copy(padded)] = NEWLINE;
    const view = new DataView(padded.buffer, padded.byteOffset);
    this.#lengths.fill(-1);
    for (let at = 0; at < bytes.length; ) {
      const start = at;
      at = this.#line(view, start);
      if (at >= 0) continue;
      at = padded.indexOf(NEWLINE, start) + 1;
      onUnusual(padded.toString('utf8', start, at));
    }
  }
}
