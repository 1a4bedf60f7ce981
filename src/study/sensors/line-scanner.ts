import { CHANNELS } from '../../core/records.ts';
import { columnName, parseNumber } from '../cells.ts';
import type { TableLayout } from '../row.ts';
import {
  arrivalIn,
  checkedReading,
  LARGEST_READING,
  triggerBit,
  Unusual,
  type WrittenReadings,
} from './batch.ts';
import { CellBytes, NEWLINE, type Seen } from './cell-bytes.ts';
import { NumberScanner } from './number-scanner.ts';
import { TimeScanner } from './time-scanner.ts';

export interface LineLayout extends TableLayout {
  width: number;
  delimiter: string;
}

const ROLES = ['participant', 'time', 'trigger', 'received'] as const;

/** One column, or a run of channels with where each starts among the values. */
interface Part {
  role: (typeof ROLES)[number] | 'channels' | 'other';
  starts: Int32Array;
}

function partsOf({ columns, width }: LineLayout, { channels }: WrittenReadings): Part[] {
  const parts: Part[] = [];
  for (let column = 0; column < width; column++) {
    const values = channels[CHANNELS.findIndex((name) => columns.get(name) === column)];
    const role = values ? 'channels' : (ROLES.find((name) => columns.get(name) === column) ?? 'other');
    const run = role === 'channels' && parts.at(-1)?.role === role ? parts.pop() : undefined;
    parts.push({ role, starts: Int32Array.of(...(run?.starts ?? []), (values?.byteOffset ?? 0) / 4) });
  }
  return parts;
}

/**
 * Reads sensor rows straight from the bytes of a delimited file. It relies on what such a file is
 * like: readings are plain decimals, and a row's participant and hour are those of the row before.
 * Any other cell goes to the ordinary parsers as text.
 */
class LineScanner {
  readonly #layout: LineLayout;
  readonly #cells: CellBytes;
  readonly #batch: WrittenReadings;
  readonly #parts: Part[];
  readonly #times: TimeScanner;
  readonly #values: Float32Array;
  readonly #numbers: NumberScanner;
  /** By hash, for files in which people take turns. */
  readonly #people = new Map<number, { cell: Seen; number: number }>();
  #person: Seen | undefined;
  #trigger: Seen | undefined;
  #received: Seen | undefined;
  /** The last reading that was no plain number, such as NA. */
  #odd: Seen | undefined;
  #oddValue = 0;

  constructor(layout: LineLayout, cells: CellBytes, batch: WrittenReadings) {
    this.#layout = layout;
    this.#cells = cells;
    this.#batch = batch;
    this.#parts = partsOf(layout, batch);
    this.#times = new TimeScanner(cells, batch, layout.dateOrder);
    this.#values = new Float32Array(batch.channels.find(Boolean)?.buffer ?? new ArrayBuffer(0));
    this.#numbers = new NumberScanner(cells, this.#values, {
      decimal: layout.decimal,
      largest: LARGEST_READING,
      readOdd: (start, index) => this.#readOdd(start, index),
    });
  }

  #numberOf(cell: Seen): number {
    const hash = this.#cells.hash(cell);
    const known = this.#people.get(hash);
    if (known && this.#cells.isAgain(cell.start, known.cell)) return known.number;
    const id = this.#cells.text(cell);
    // A header that is repeated further down names no one.
    if (id === '' || columnName(id) === 'participant') throw new Unusual();
    const number = this.#batch.ids.push(id) - 1;
    this.#people.set(hash, { cell, number });
    return number;
  }

  // Each of the next methods takes where a cell starts, and returns where it ends.

  #readParticipant(start: number, row: number): number {
    const { person } = this.#batch;
    if (this.#cells.isAgain(start, this.#person)) person[row] = person[row - 1];
    else {
      this.#person = this.#cells.cellAt(start);
      person[row] = this.#numberOf(this.#person);
    }
    return start + this.#person.length;
  }

  #readOdd(start: number, index: number): number {
    const cells = this.#cells;
    if (!cells.isAgain(start, this.#odd)) {
      this.#odd = cells.cellAt(start);
      this.#oddValue = checkedReading(parseNumber(cells.text(this.#odd), 'sensor', this.#layout.decimal));
    }
    this.#values[index] = this.#oddValue;
    return start + this.#odd.length;
  }

  #readReceived(start: number, row: number): number {
    const received = this.#batch.received as Float64Array;
    if (this.#cells.isAgain(start, this.#received)) received[row] = received[row - 1];
    else {
      this.#received = this.#cells.cellAt(start);
      received[row] = arrivalIn(this.#cells.text(this.#received), this.#layout);
    }
    return start + this.#received.length;
  }

  #readTrigger(start: number, row: number): number {
    const { trigger } = this.#batch;
    if (this.#cells.isAgain(start, this.#trigger)) trigger[row] = trigger[row - 1];
    else {
      this.#trigger = this.#cells.cellAt(start);
      trigger[row] = triggerBit(this.#cells.text(this.#trigger));
    }
    return start + this.#trigger.length;
  }

  row(start: number, row: number): number {
    const parts = this.#parts;
    const { bytes, delimiter } = this.#cells;
    let at = start;
    for (let index = 0; index < parts.length; index++) {
      if (index > 0 && bytes[at++] !== delimiter) throw new Unusual();
      const { role, starts } = parts[index];
      if (role === 'channels') at = this.#numbers.read(at, row, starts);
      else if (role === 'time') at = this.#times.read(at, row);
      else if (role === 'participant') at = this.#readParticipant(at, row);
      else if (role === 'received') at = this.#readReceived(at, row);
      else at = role === 'trigger' ? this.#readTrigger(at, row) : this.#cells.endOfCell(at);
    }
    return at;
  }
}

/** Fills `room` from `bytes`, which holds whole lines, the last of them ended too. */
export function scanLines(layout: LineLayout, bytes: Uint8Array, room: WrittenReadings): WrittenReadings {
  const batch = { ...room, count: 0, ids: [] };
  const cells = new CellBytes(bytes, layout.delimiter);
  const scanner = new LineScanner(layout, cells, batch);
  for (let at = 0; at < bytes.length; at++) {
    if (bytes[cells.pastEmptyCells(at)] !== NEWLINE) at = scanner.row(at, batch.count++);
    at = cells.pastEmptyCells(at);
    if (bytes[at] !== NEWLINE) throw new Unusual();
  }
  return batch;
}
