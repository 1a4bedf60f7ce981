import { LARGEST_READING, Unusual } from '../../sensors/batch.ts';
import { CellBytes, NEWLINE, RETURN, type Seen } from '../../sensors/cell-bytes.ts';
import { type NumberRules, NumberScanner } from '../../sensors/number-scanner.ts';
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

/** A run of numbers with the place of each in a row, or else one column: a key, or -1. */
interface Part {
  places: Int32Array | undefined;
  key: number;
}

/** One serves for all, as a file may have a million such rows. */
const UNUSUAL = new Unusual();
const RULES: NumberRules = {
  decimal: '.',
  largest: Number.MAX_VALUE,
  readOdd() {
    throw UNUSUAL;
  },
};

function partsOf({ width, numbers, keys }: NumberLayout): Part[] {
  const parts: Part[] = [];
  for (let column = 0; column < width; column++) {
    const place = numbers.indexOf(column);
    const run = place >= 0 && parts.at(-1)?.places ? parts.pop()?.places : undefined;
    parts.push({
      places: place < 0 ? undefined : Int32Array.of(...(run ?? []), place),
      key: keys.indexOf(column),
    });
  }
  return parts;
}

/** Reads rows of plain numbers straight from bytes, and hands on any line that is something else. */
export class PlainRows {
  /** How many lines it has read itself. */
  lines = 0;
  readonly #tick: number;
  readonly #parts: Part[];
  readonly #row: Float64Array;
  readonly #sinkFor: (keys: string[]) => Sink;
  #sink: Sink | undefined;
  readonly #keys: string[] = [];
  /** Where each key was last seen. */
  #seen: Seen[] = [];

  constructor(layout: NumberLayout, sinkFor: (keys: string[]) => Sink) {
    this.#tick = layout.tick;
    this.#parts = partsOf(layout);
    this.#row = new Float64Array(layout.numbers.length);
    this.#sinkFor = sinkFor;
  }

  #readKey(cells: CellBytes, start: number, key: number): number {
    if (!cells.isAgain(start, this.#seen[key])) {
      const cell = cells.cellAt(start);
      this.#keys[key] = cells.text(cell);
      this.#seen[key] = cell;
      this.#sink = undefined;
    }
    return start + this.#seen[key].length;
  }

  /** Fills the row, and returns where the next line starts. Throws if this one is unusual. */
  #line(cells: CellBytes, numbers: NumberScanner, start: number): number {
    const { bytes, delimiter } = cells;
    const parts = this.#parts;
    const row = this.#row;
    let at = start;
    for (let index = 0; index < parts.length; index++) {
      if (index > 0 && bytes[at++] !== delimiter) throw UNUSUAL;
      const { places, key } = parts[index];
      if (places !== undefined) at = numbers.readLong(at, 0, places, 0);
      else at = key < 0 ? cells.endOfCell(at) : this.#readKey(cells, at, key);
    }
    if (bytes[at] === RETURN) at++;
    row[0] = Math.round(row[0] * this.#tick);
    if (bytes[at] !== NEWLINE || !(row[0] >= EARLIEST && row[0] < LATEST)) throw UNUSUAL;
    for (let place = 1; place < row.length; place++)
      if (!(Math.abs(row[place]) <= LARGEST_READING)) throw UNUSUAL;
    return at + 1;
  }

  /** `lines` are whole, but the last need not be ended. */
  scan(lines: Buffer, onUnusual: (line: string) => void): void {
    const isEnded = lines.length === 0 || lines.at(-1) === NEWLINE;
    const bytes = isEnded ? lines : Buffer.concat([lines, Buffer.of(NEWLINE)]);
    const cells = new CellBytes(bytes, ',');
    const numbers = new NumberScanner(cells, this.#row, RULES);
    this.#seen = [];
    for (let at = 0; at < bytes.length; ) {
      const start = at;
      try {
        at = this.#line(cells, numbers, start);
      } catch {
        at = bytes.indexOf(NEWLINE, start) + 1;
        onUnusual(bytes.toString('utf8', start, at));
        continue;
      }
      this.#sink ??= this.#sinkFor([...this.#keys]);
      this.#sink(this.#row);
      this.lines++;
    }
  }
}
