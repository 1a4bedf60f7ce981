import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { UnlitError } from '../../core/errors.ts';
import { checkPacking } from './packing.ts';

export function isGzipped(file: string): boolean {
  return /\.gz$/i.test(file);
}

/** Reddit's dumps need a window of 2 GB, which only the zstd program offers on Node 20. */
async function* readZstandard(file: string): AsyncGenerator<Buffer> {
  const { size } = await stat(file);
  const child = spawn('zstd', ['--decompress', '--stdout', '--long=31', '--', file], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  await once(child, 'spawn').catch(() => {
    throw new UnlitError(
      'bad-input',
      'Reading .zst needs the zstd program.',
      'Install it, or unpack the file first.',
      { file },
    );
  });
  const closed = once(child, 'close');
  try {
    let unpacked = 0;
    for await (const piece of child.stdout) {
      unpacked += piece.length;
      checkPacking(size, unpacked);
      yield piece;
    }
    if ((await closed)[0] !== 0) throw new Error('zstd could not unpack it');
  } finally {
    child.kill();
  }
}

/** The file's bytes, unzipped, in pieces of at most `size`. Each lies at the start of the next `room`, or else is valid only until the next. */
export async function* readBytes(file: string, size = 2 ** 18, room?: () => Buffer): AsyncGenerator<Buffer> {
  if (isGzipped(file)) {
    const gunzip = createGunzip({ chunkSize: size });
    let unpacked = 0;
    // An error in either stream surfaces in whoever reads the last.
    for await (const piece of pipeline(createReadStream(file), gunzip, () => undefined)) {
      unpacked += piece.length;
      checkPacking(gunzip.bytesWritten, unpacked);
      for (let start = 0; start < piece.length; start += size) {
        const part = piece.subarray(start, start + size);
        // Filling, unlike copying, is quick in memory that threads share.
        yield room ? room().subarray(0, part.length).fill(part) : part;
      }
    }
    return;
  }
  const handle = await open(file);
  const own = room ? undefined : Buffer.allocUnsafe(size);
  try {
    for (;;) {
      const { buffer, bytesRead } = await handle.read(room?.() ?? (own as Buffer), 0, size);
      if (bytesRead === 0) return;
      yield buffer.subarray(0, bytesRead);
    }
  } finally {
    await handle.close();
  }
}

/** The file's text in pieces, without a byte-order mark. */
export async function* readText(file: string, size?: number): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  try {
    for await (const piece of /\.zst$/i.test(file) ? readZstandard(file) : readBytes(file, size))
      yield decoder.decode(piece, { stream: true });
    yield decoder.decode();
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    const remedy = 'Save it as UTF-8 (in Excel, as "CSV UTF-8" or as xlsx).';
    throw new UnlitError('bad-input', 'The file is not UTF-8 text.', remedy, { file });
  }
}

/** The rows of a larger piece outlive a collection of garbage, which then takes longer than parsing them. */
export const BATCH_BYTES = 2 ** 16;
export const LONGEST_ROW = 16e6;

export function rowTooLong(file: string, row: number, limit = LONGEST_ROW): UnlitError {
  const problem = `This row is longer than the limit of ${limit / 1e6} million characters.`;
  return new UnlitError('bad-input', problem, 'Look for a quote that is never closed.', { file, row });
}

/** The lines that hold anything, in batches. */
export async function* readLines(
  file: string,
  longest = LONGEST_ROW,
): AsyncGenerator<{ text: string; row: number }[]> {
  let rest = '';
  let row = 0;
  const numbered = (texts: string[]): { text: string; row: number }[] =>
    texts.map((text) => ({ text, row: ++row })).filter(({ text }) => text.trim());
  for await (const piece of readText(file, BATCH_BYTES)) {
    const texts = piece.split('\n');
    texts[0] = rest + texts[0];
    rest = texts.pop() as string;
    yield numbered(texts);
    if (rest.length > longest) throw rowTooLong(file, row + 1, longest);
  }
  yield numbered([rest]);
}
