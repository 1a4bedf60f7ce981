// An import's files wait in the object store, since any process may be the one to read them.
import { createWriteStream, openAsBlob } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { HOUR } from '../../core/time.ts';
import { newScratch } from '../scratch.node.ts';
import { keepValue } from '../server-state.ts';
import type { Store } from '../store.node.ts';

const UPLOADS = 'uploads/';
const ABANDONED_AFTER = 6 * HOUR;

/** It also names the row of `server_state` that says when a file last came. */
export function uploadPrefix(study: string, id: string): string {
  return `${UPLOADS}${id}-${study}/`;
}

export async function uploadedFiles(
  { blobs }: Store,
  prefix: string,
): Promise<{ name: string; size: number }[]> {
  const files = [];
  for await (const { key, size } of blobs.list(prefix)) files.push({ name: key.slice(prefix.length), size });
  return files;
}

export async function keepUpload(
  store: Store,
  prefix: string,
  name: string,
  content: AsyncIterable<Uint8Array>,
  now: number,
): Promise<void> {
  // A bucket must be told a file's length first.
  const folder = await newScratch(store);
  try {
    const path = join(folder, 'upload');
    await pipeline(content, createWriteStream(path, { mode: 0o600 }));
    await keepValue(store.db, prefix, now);
    await store.blobs.put(prefix + name, await openAsBlob(path));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export async function dropUpload({ db, blobs }: Store, prefix: string): Promise<void> {
  await blobs.remove(prefix);
  await db.deleteFrom('server_state').where('name', '=', prefix).execute();
}

/** Files may hold private messages, so those whose import was never started must not stay. */
export async function dropAbandoned(store: Store, needed: readonly string[], now: number): Promise<void> {
  const uploads = store.db.selectFrom('server_state').selectAll().where('name', 'like', `${UPLOADS}%`);
  for (const { name, value } of await uploads.execute())
    if (!needed.includes(name) && now - JSON.parse(value) > ABANDONED_AFTER) await dropUpload(store, name);
}
