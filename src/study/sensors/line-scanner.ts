import { unescapedCell } from '../../core/csv.ts';
import { CHANNELS } from '../../core/records.ts';
import { HOUR, MINUTE, SECOND } from '../../core/time.ts';
import { columnName, parseNumber } from '../cells.ts';
import type { TableLayout } from '../row.ts';
import { parseTime } from '../times.ts';
import { arrivalIn, checkedReading, NO_OFFSET, triggerBit, Unusual, type WrittenReadings } from './batch.ts';

export interface LineLayout extends TableLayout {
  width: number;
  delimiter: string;
}

const NEWLINE = 10;
const RETURN = 13;
const QUOTE = 34;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const NINE = 57;
const COLON = 58;
/** A column's role is its place in `CHANNELS`, or one of these. */
const ROLE = { participant: -1, time: -2, trigger: -3, received: -4, other: -5 } as const;
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const WITHIN_AN_HOUR = /^([ -~]*[ T](?:[01]?\d|2[0-3]):)[0-5]\d:[0-5]\d(?:\.\d+)?([ Z"+-][ -~]*|)$/;

const decoder = new TextDecoder('utf-8', { fatal: true });

/** Where an earlier cell's bytes lie. */
interface Seen {
  start: number;
  length: number;
}

/**
 * Reads sensor rows straight from the bytes of a delimited file. It relies on what such a file is
 * like: readings are plain decimals, and a row's participant and hour are those of the row before.
 * Any other cell goes to the ordinary parsers as text.
 */
class LineScanner {
  readonly #layout: LineLayout;
  readonly #bytes: Uint8Array;
  readonly #delimiter: number;
  readonly #decimalMark: number;
  readonly #roles: Int8Array;
  readonly #batch: WrittenReadings;
  readonly #ids = new Map<string, number>();
  #person: Seen | undefined;
  #trigger: Seen | undefined;
  #received: Seen | undefined;
  /** The last time that was parsed in full: its hour, and its bytes around the minutes and seconds. */
  #hour: { wall: number; offset: number; before: Seen; after: Seen } | undefined;

  constructor(layout: LineLayout, bytes: Uint8Array, batch: WrittenReadings) {
    this.#layout = layout;
    this.#bytes = bytes;
    this.#delimiter = layout.delimiter.charCodeAt(0);
    // A decimal comma in a file of commas is always quoted.
    this.#decimalMark = layout.decimal === layout.delimiter ? -1 : (layout.decimal ?? '.').charCodeAt(0);
    this.#roles = rolesOf(layout);
    this.#batch = batch;
  }

  #endsCell(at: number): boolean {
    const byte = this.#bytes[at];
    return byte === this.#delimiter || byte === NEWLINE || byte === RETURN;
  }

  #repeats(at: number, { start, length }: Seen): boolean {
    const bytes = this.#bytes;
    for (let i = 0; i < length; i++) if (bytes[at + i] !== bytes[start + i]) return false;
    return true;
  }

  #isAgain(start: number, cell: Seen | undefined): boolean {
    return cell !== undefined && this.#repeats(start, cell) && this.#endsCell(start + cell.length);
  }

  #text(start: number, end: number): string {
    const quoted = Number(this.#bytes[start] === QUOTE);
    return unescapedCell(decoder.decode(this.#bytes.subarray(start + quoted, end - quoted))).trim();
  }

  /** From 0 to 59, or NaN. */
  #sixtieths(at: number): number {
    const tens = this.#bytes[at] - ZERO;
    const units = this.#bytes[at + 1] - ZERO;
    return tens >>> 0 < 6 && units >>> 0 < 10 ? 10 * tens + units : Number.NaN;
  }

  // Each of the next methods takes where a cell starts, and returns where it ends.

  #skip(start: number): number {
    let at = start;
    if (this.#bytes[at] !== QUOTE) while (!this.#endsCell(at)) at++;
    else for (at++; this.#bytes[at++] !== QUOTE; ) if (this.#bytes[at - 1] === NEWLINE) throw new Unusual();
    return at;
  }

  #readParticipant(start: number, row: number): number {
    const { person, ids } = this.#batch;
    if (this.#isAgain(start, this.#person)) {
      person[row] = person[row - 1];
    } else {
      const end = this.#skip(start);
      const id = this.#text(start, end);
      // A header that is repeated further down names no one.
      if (id === '' || columnName(id) === 'participant') throw new Unusual();
      if (!this.#ids.has(id)) this.#ids.set(id, ids.push(id) - 1);
      person[row] = this.#ids.get(id) as number;
      this.#person = { start, length: end - start };
    }
    return start + (this.#person as Seen).length;
  }

  #readReceived(start: number, row: number): number {
    const received = this.#batch.received as Float64Array;
    if (this.#isAgain(start, this.#received)) received[row] = received[row - 1];
    else {
      this.#received = { start, length: this.#skip(start) - start };
      received[row] = arrivalIn(this.#text(start, start + this.#received.length), this.#layout);
    }
    return start + (this.#received as Seen).length;
  }

  #readTrigger(start: number, row: number): number {
    const { trigger } = this.#batch;
    if (this.#isAgain(start, this.#trigger)) trigger[row] = trigger[row - 1];
    else {
      this.#trigger = { start, length: this.#skip(start) - start };
      trigger[row] = triggerBit(this.#text(start, start + this.#trigger.length));
    }
    return start + (this.#trigger as Seen).length;
  }

  #readTime(start: number, row: number): number {
    const bytes = this.#bytes;
    const hour = this.#hour;
    if (!hour || !this.#repeats(start, hour.before)) return this.#newTime(start, row);
    let at = start + hour.before.length;
    let elapsed =
      bytes[at + 2] === COLON ? this.#sixtieths(at) * MINUTE + this.#sixtieths(at + 3) * SECOND : Number.NaN;
    at += 5;
    if (bytes[at] === POINT) {
      for (let unit = 100; (bytes[++at] - ZERO) >>> 0 < 10; unit = Math.floor(unit / 10))
        elapsed += unit * (bytes[at] - ZERO);
    }
    const end = at + hour.after.length;
    if (Number.isNaN(elapsed) || !this.#repeats(at, hour.after) || !this.#endsCell(end))
      return this.#newTime(start, row);
    this.#batch.time[row] = hour.wall + elapsed;
    this.#batch.offset[row] = hour.offset;
    return end;
  }

  #newTime(start: number, row: number): number {
    const end = this.#skip(start);
    const { wall, offset = NO_OFFSET } = parseTime(this.#text(start, end), this.#layout.dateOrder);
    this.#batch.time[row] = wall;
    this.#batch.offset[row] = offset;
    const [, before, after] = WITHIN_AN_HOUR.exec(decoder.decode(this.#bytes.subarray(start, end))) ?? [];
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

  #readOddNumber(start: number, row: number, into: Float32Array): number {
    const end = this.#skip(start);
    into[row] =
      end === start
        ? Number.NaN
        : checkedReading(parseNumber(this.#text(start, end), 'sensor', this.#layout.decimal));
    return end;
  }

  pastEmptyCells(start: number): number {
    let at = start;
    while (this.#bytes[at] === this.#delimiter || this.#bytes[at] === RETURN) at++;
    return at;
  }

  /** Plain decimals, most of the file, are read in place: a call for each would double the time. */
  row(start: number, row: number): number {
    const bytes = this.#bytes;
    const roles = this.#roles;
    const delimiter = this.#delimiter;
    const decimalMark = this.#decimalMark;
    let at = start;
    for (let column = 0; column < roles.length; column++) {
      if (column > 0 && bytes[at++] !== delimiter) throw new Unusual();
      const role = roles[column];
      if (role < 0) {
        if (role === ROLE.time) at = this.#readTime(at, row);
        else if (role === ROLE.participant) at = this.#readParticipant(at, row);
        else if (role === ROLE.received) at = this.#readReceived(at, row);
        else at = role === ROLE.trigger ? this.#readTrigger(at, row) : this.#skip(at);
        continue;
      }
      const into = this.#batch.channels[role] as Float32Array;
      const cell = at;
      // 1 for a minus sign. A branch here would be guessed wrong half the time.
      const negative = ((bytes[at] ^ MINUS) - 1) >>> 31;
      at += negative;
      let digits = 0;
      let byte = bytes[at];
      for (; byte >= ZERO && byte <= NINE; byte = bytes[++at]) digits = 10 * digits + (byte - ZERO);
      const whole = at - cell - negative;
      let decimals = 0;
      if (byte === decimalMark) {
        for (byte = bytes[++at]; byte >= ZERO && byte <= NINE; byte = bytes[++at], decimals++)
          digits = 10 * digits + (byte - ZERO);
      }
      const ended = byte === delimiter || byte === NEWLINE || byte === RETURN;
      if (ended && whole > 0 && whole < 8 && decimals < 23)
        into[row] = ((1 - 2 * negative) * digits) / POWERS_OF_TEN[decimals];
      else at = this.#readOddNumber(cell, row, into);
    }
    return at;
  }
}

function rolesOf({ columns, width }: LineLayout): Int8Array {
  const roles = new Int8Array(width).fill(ROLE.other);
  for (const name of ['participant', 'time', 'trigger', 'received'] as const)
    roles[columns.get(name) ?? -1] = ROLE[name];
  for (const [channel, name] of CHANNELS.entries()) roles[columns.get(name) ?? -1] = channel;
  return roles;
}

/** Fills `room` from `bytes`, which holds whole lines, the last of them ended too. */
export function scanLines(layout: LineLayout, bytes: Uint8Array, room: WrittenReadings): WrittenReadings {
  const batch = { ...room, count: 0, ids: [] };
  const scanner = new LineScanner(layout, bytes, batch);
  for (let at = 0; at < bytes.length; at++) {
    if (bytes[scanner.pastEmptyCells(at)] !== NEWLINE) at = scanner.row(at, batch.count++);
    at = scanner.pastEmptyCells(at);
    if (bytes[at] !== NEWLINE) throw new Unusual();
  }
  return batch;
}
