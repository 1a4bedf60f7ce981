// The workbook reader holds every part whole, and fills in each cell up to the furthest.
import { createInflateRaw } from 'node:zlib';
import { checkPacking } from './packing.ts';

const ENTRY = 'PK\x03\x04';
const DEFLATED = 8;
const MOST_ENTRIES = 5000;
const MOST_BYTES = 400e6;
/** An old workbook can hold megabytes of one style, repeated. */
const HARMLESS_BYTES = 16e6;
const MOST_CELLS = 20e6;
const MOST_ROWS = 2 ** 20;
/** A row, or a cell that is more than its formatting. */
const ADDRESS =
  /<(?:\w{1,9}:)?(?:row|c)\s[^<>]{0,200}?(?<=\s)r=["']([A-Z]{0,9})(\d{1,20})[^<>]{0,200}(?<!\/)>/g;
const LONGEST_TAG = 450;

function columnNumber(letters: string): number {
  return [...letters].reduce((number, letter) => 26 * number + letter.charCodeAt(0) - 64, 0);
}

/** The entry's bytes in pieces. It goes by the data, as a zip's own sizes may be false. */
async function* unpack(zip: Buffer, at: number): AsyncGenerator<Buffer> {
  const start = at + 30 + zip.readUInt16LE(at + 26) + zip.readUInt16LE(at + 28);
  if (zip.readUInt16LE(at + 8) !== DEFLATED) {
    const next = zip.indexOf(ENTRY, start, 'latin1');
    return yield zip.subarray(start, next < 0 ? undefined : next);
  }
  const inflating = createInflateRaw({ chunkSize: 2 ** 18 }).end(zip.subarray(start));
  let size = 0;
  try {
    for await (const piece of inflating) {
      size += piece.length;
      checkPacking(inflating.bytesWritten, size, HARMLESS_BYTES);
      yield piece;
    }
  } catch (error) {
    // The signature can occur by chance within an entry, and the reader reports real damage.
    if (!Object(error).code) throw error;
  }
}

export async function checkWorkbookLimits(zip: Buffer): Promise<void> {
  let [entries, bytes, cells] = [0, 0, 0];
  for (let at = zip.indexOf(ENTRY); at >= 0 && at + 30 < zip.length; at = zip.indexOf(ENTRY, at + 1)) {
    if (++entries > MOST_ENTRIES) throw new Error(`it is past the limit of ${MOST_ENTRIES} parts`);
    let [rows, columns, text] = [0, 0, ''];
    for await (const piece of unpack(zip, at)) {
      bytes += piece.length;
      if (bytes > MOST_BYTES) throw new Error(`it unpacks past the limit of ${MOST_BYTES / 1e6} MB`);
      checkPacking(zip.length, bytes, HARMLESS_BYTES);
      text = text.slice(-LONGEST_TAG) + piece.toString('latin1');
      for (const [, letters, row] of text.matchAll(ADDRESS)) {
        if (Number(row) > MOST_ROWS) throw new Error(`a row is past the limit of ${MOST_ROWS}`);
        if (letters)
          [rows, columns] = [Math.max(rows, Number(row)), Math.max(columns, columnNumber(letters))];
      }
    }
    cells += rows * columns;
    if (cells > MOST_CELLS)
      throw new Error(
        `it spans past the limit of ${MOST_CELLS / 1e6} million cells: look for a stray one far from the table`,
      );
  }
}
