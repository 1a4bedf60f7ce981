import { unescapedCell } from '../../core/csv.ts';
import { Unusual } from './batch.ts';

export const NEWLINE = 10;
export const RETURN = 13;
const QUOTE = 34;
/** Bytes are taken four at a time where that is quicker, as a little-endian word. */
export const WORD = 4;
export const HIGH_BITS = 0x80808080 | 0;

const decoder = new TextDecoder('utf-8', { fatal: true });

/** How many of a word's bytes come before the first that has its high bit set. */
export function bytesBefore(marks: number): number {
  return (31 - Math.clz32(marks & -marks)) >> 3;
}

/** The last word may overrun the bytes, which are copied if their buffer has no room for that. */
function wordsOf(bytes: Uint8Array): DataView {
  if (bytes.byteOffset + bytes.length + WORD <= bytes.buffer.byteLength)
    return new DataView(bytes.buffer, bytes.byteOffset);
  const padded = new Uint8Array(bytes.length + WORD);
  padded.set(bytes);
  return new DataView(padded.buffer);
}

/** Where an earlier cell's bytes lie. */
export interface Seen {
  start: number;
  length: number;
}

/** Whole lines of a delimited file, the last of them ended too, as cells. */
export class CellBytes {
  readonly bytes: Uint8Array;
  readonly delimiter: number;
  readonly words: DataView;

  constructor(bytes: Uint8Array, delimiter: string) {
    this.bytes = bytes;
    this.delimiter = delimiter.charCodeAt(0);
    this.words = wordsOf(bytes);
  }

  endsCell(at: number): boolean {
    const byte = this.bytes[at];
    return byte === this.delimiter || byte === NEWLINE || byte === RETURN;
  }

  repeats(at: number, { start, length }: Seen): boolean {
    const { bytes, words } = this;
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
    const { bytes, words } = this;
    let at = start;
    if (bytes[at] === QUOTE) {
      for (at++; bytes[at++] !== QUOTE; ) if (bytes[at - 1] === NEWLINE) throw new Unusual();
      return at;
    }
    for (const delimiters = Math.imul(this.delimiter, 0x01010101); ; ) {
      const word = words.getInt32(at, true);
      const other = word ^ delimiters;
      // A delimiter, or a byte up to a carriage return.
      const stops = (((other - 0x01010101) & ~other) | ((word - 0x0e0e0e0e) & ~word)) & HIGH_BITS;
      if (stops === 0) at += WORD;
      else {
        at += bytesBefore(stops);
        if (this.endsCell(at)) return at;
        at++;
      }
    }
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
