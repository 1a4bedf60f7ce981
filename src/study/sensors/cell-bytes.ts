import { unescapedCell } from '../../core/csv.ts';
import { Unusual } from './batch.ts';

export const NEWLINE = 10;
export const RETURN = 13;
const QUOTE = 34;

const decoder = new TextDecoder('utf-8', { fatal: true });

/** Where an earlier cell's bytes lie. */
export interface Seen {
  start: number;
  length: number;
}

/** Whole lines of a delimited file, as cells. */
export class CellBytes {
  readonly bytes: Uint8Array;
  readonly delimiter: number;
  readonly #words: DataView;

  constructor(bytes: Uint8Array, delimiter: string) {
    this.bytes = bytes;
    this.delimiter = delimiter.charCodeAt(0);
    this.#words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  endsCell(at: number): boolean {
    const byte = this.bytes[at];
    return byte === this.delimiter || byte === NEWLINE || byte === RETURN;
  }

  repeats(at: number, { start, length }: Seen): boolean {
    const { bytes } = this;
    const words = this.#words;
    if (at + length > bytes.length) return false;
    if (length < 4) {
      for (let i = 0; i < length; i++) if (bytes[at + i] !== bytes[start + i]) return false;
      return true;
    }
    // The last four bytes may overlap those before.
    const last = length - 4;
    for (let i = 0; i < last; i += 4)
      if (words.getInt32(at + i, true) !== words.getInt32(start + i, true)) return false;
    return words.getInt32(at + last, true) === words.getInt32(start + last, true);
  }

  isAgain(start: number, cell: Seen | undefined): cell is Seen {
    return cell !== undefined && this.repeats(start, cell) && this.endsCell(start + cell.length);
  }

  endOfCell(start: number): number {
    const { bytes } = this;
    let at = start;
    if (bytes[at] !== QUOTE) while (!this.endsCell(at)) at++;
    else for (at++; bytes[at++] !== QUOTE; ) if (bytes[at - 1] === NEWLINE) throw new Unusual();
    return at;
  }

  cellAt(start: number): Seen {
    return { start, length: this.endOfCell(start) - start };
  }

  /** Equal cells have equal ones, and others mostly not. */
  hash({ start, length }: Seen): number {
    let hash = 0;
    for (let at = start; at < start + length; at++)
      hash = (Math.imul(hash, 131) + this.bytes[at]) & 0x3fffffff;
    return hash;
  }

  pastEmptyCells(start: number): number {
    let at = start;
    while (this.bytes[at] === this.delimiter || this.bytes[at] === RETURN) at++;
    return at;
  }

  /** With any quotes around it. */
  written({ start, length }: Seen): string {
    return decoder.decode(this.bytes.subarray(start, start + length));
  }

  text(cell: Seen, written = this.written(cell)): string {
    return unescapedCell(this.bytes[cell.start] === QUOTE ? written.slice(1, -1) : written).trim();
  }
}
