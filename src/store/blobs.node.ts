import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, open, readdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';

/** Files by key, such as `photos/<participant>/<id>.jpg`. A prefix is a key's first parts, and ends in a slash. */
export interface Blobs {
  /** Stored whole and for good when it returns. A large file can be given with `openAsBlob`. */
  put(key: string, content: Uint8Array | Blob): Promise<void>;
  /** Undefined if there is none. */
  get(key: string): Promise<Readable | undefined>;
  list(prefix: string): AsyncIterable<{ key: string; size: number }>;
  /** One key, or all with a prefix. */
  remove(prefix: string): Promise<void>;
}

export async function readBlob(blobs: Blobs, key: string): Promise<Buffer | undefined> {
  const stream = await blobs.get(key);
  return stream && buffer(stream);
}

/** A key may come from a backup, and must lead nowhere else. */
export function partsOf(key: string): string[] {
  const parts = key.replace(/\/$/, '').split('/');
  if (parts.some((part) => /^\.{0,2}$|[\\\0]/.test(part))) throw new Error('A stored file has a bad name.');
  return parts;
}

const UNFINISHED = '.unfinished';
const MOST_WRITES = 20;

export async function syncFolder(folder: string): Promise<void> {
  // Windows cannot open a folder, and needs no such step.
  if (process.platform === 'win32') return;
  const handle = await open(folder);
  await handle.sync().finally(() => handle.close());
}

export function folderBlobs(root: string): Blobs {
  const pathOf = (key: string): string => join(root, ...partsOf(key));
  async function* list(prefix: string): AsyncGenerator<{ key: string; size: number }> {
    if (!existsSync(pathOf(prefix))) return;
    for (const name of (await readdir(pathOf(prefix))).sort()) {
      // It may have been removed since.
      const found = await stat(pathOf(prefix + name)).catch(unlessMissing);
      if (found?.isDirectory()) yield* list(`${prefix}${name}/`);
      else if (found && !name.endsWith(UNFINISHED)) yield { key: prefix + name, size: found.size };
    }
  }
  async function write(key: string, content: Uint8Array | Blob): Promise<void> {
    const staged = `${pathOf(key)}.${crypto.randomUUID()}${UNFINISHED}`;
    await mkdir(dirname(staged), { recursive: true, mode: 0o700 });
    try {
      const source = Readable.from(content instanceof Blob ? content.stream() : [content]);
      await pipeline(source, createWriteStream(staged, { flush: true, mode: 0o600 }));
      await rename(staged, pathOf(key));
    } finally {
      await rm(staged, { force: true });
    }
    const parts = partsOf(key);
    for (let depth = parts.length - 1; depth >= 0; depth--)
      await syncFolder(join(root, ...parts.slice(0, depth)));
  }
  /** Its folder may be removed under it: by an erasure, and again by each upload that the erasure overtook. */
  async function put(key: string, content: Uint8Array | Blob): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await write(key, content);
      } catch (error) {
        if (attempt === MOST_WRITES) throw error;
        unlessMissing(error as NodeJS.ErrnoException);
      }
    }
  }
  return {
    put,
    get: async (key) => (await open(pathOf(key)).catch(unlessMissing))?.createReadStream(),
    list,
    remove: async (prefix) => rm(pathOf(prefix), { recursive: true, force: true, maxRetries: 5 }),
  };
}

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}
