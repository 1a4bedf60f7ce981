import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type Blobs, partsOf } from './blobs.node.ts';

/** Copies the files with a prefix into a folder. `only` chooses among the names at its top. */
export async function download(
  blobs: Blobs,
  prefix: string,
  folder: string,
  { signal, only = () => true }: { signal: AbortSignal; only?(name: string): boolean },
): Promise<void> {
  for await (const { key } of blobs.list(prefix)) {
    const parts = partsOf(key.slice(prefix.length));
    const content = only(parts[0]) && (await blobs.get(key));
    if (!content) continue;
    const path = join(folder, ...parts);
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await pipeline(content, createWriteStream(path, { mode: 0o600 }), { signal });
  }
}
