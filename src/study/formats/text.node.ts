import { createReadStream } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { UnlitError } from '../../core/errors.ts';

export function isGzipped(file: string): boolean {
  return /\.gz$/i.test(file);
}

/** The file's text in pieces, without a byte-order mark. */
export async function* readText(file: string): AsyncGenerator<string> {
  const raw = createReadStream(file, { highWaterMark: 1 << 18 });
  // An error in either stream surfaces in the loop below.
  const bytes: Readable = isGzipped(file) ? pipeline(raw, createGunzip({ chunkSize: 1 << 18 }), () => undefined) : raw;
  const decoder = new TextDecoder('utf-8', { fatal: true });
  try {
    for await (const piece of bytes) yield decoder.decode(piece, { stream: true });
    yield decoder.decode();
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    const remedy = 'Save it as UTF-8 (in Excel, as "CSV UTF-8" or as xlsx).';
    throw new UnlitError('bad-input', 'The file is not UTF-8 text.', remedy, { file });
  }
}

export const LONGEST_ROW = 16e6;

export function rowTooLong(file: string, row: number): UnlitError {
  const problem = 'This row is longer than the limit of 16 million characters.';
  return new UnlitError('bad-input', problem, 'Look for a quote that is never closed.', { file, row });
}
