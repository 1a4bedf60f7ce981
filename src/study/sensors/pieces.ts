import { emptyReadings, type WrittenReadings } from './batch.ts';
import { WORD } from './cell-bytes.ts';
import { type LineLayout, scanLines } from './line-scanner.ts';

export const PIECE_BYTES = 2 ** 20;
export const LONGEST_LINE = 2 ** 16;
const SHORTEST_TIME = 5;

/** Room for pieces of a file and for their readings. It is shared once and reused: collecting it cost more than parsing. */
export interface Ring {
  layout: LineLayout;
  slots: { bytes: Uint8Array; batch: WrittenReadings }[];
}

/** Whole lines, in one of the ring's slots. */
export interface Piece {
  slot: number;
  from: number;
  until: number;
}

export function ringOf(layout: LineLayout, length: number): Ring {
  const room = LONGEST_LINE + PIECE_BYTES;
  const slots = Array.from({ length }, () => ({
    bytes: new Uint8Array(new SharedArrayBuffer(room + WORD)),
    batch: emptyReadings(layout, Math.ceil(room / (layout.width + SHORTEST_TIME))),
  }));
  return { layout, slots };
}

export function scanPiece({ layout, slots }: Ring, { slot, from, until }: Piece): WrittenReadings {
  return scanLines(layout, slots[slot].bytes.subarray(from, until), slots[slot].batch);
}
