// The photos and models that a database refers to.

import { openAsBlob } from 'node:fs';
import { appendFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Blobs, partsOf } from '../blobs.node.ts';
import { photoKey } from '../photo-files.node.ts';
import type { Store } from '../store.node.ts';
import type { Db } from '../tables.ts';
import type { Seal } from './format.ts';
import { Sealer } from './seals.node.ts';

export const PREFIXES = ['photos/', 'models/'];
const PAGE = 500;

export async function* keysWanted({ db, blobs }: Store): AsyncGenerator<string> {
  for (const { id } of await db.selectFrom('models').select('id').orderBy('id').execute())
    for await (const { key } of blobs.list(`models/${id}/`)) yield key;
  const first = db
    .selectFrom('photos')
    .select(['participant', 'id'])
    .where('has_file', '=', 1)
    .orderBy('participant')
    .orderBy('id')
    .limit(PAGE);
  for (let rows = await first.execute(); rows.length > 0; ) {
    for (const { participant, id } of rows) yield photoKey(participant, id);
    const last = rows[rows.length - 1];
    rows = await first
      .where((is) => is(is.refTuple('participant', 'id'), '>', is.tuple(last.participant, last.id)))
      .execute();
  }
}

export async function isWanted(db: Db, key: string): Promise<boolean> {
  const [kind, owner, name = ''] = partsOf(key);
  const query =
    kind === 'models'
      ? db.selectFrom('models').select('id').where('id', '=', owner)
      : db
          .selectFrom('photos')
          .select('id')
          .where('participant', '=', owner)
          .where('id', '=', name.replace(/\.jpg$/, ''));
  return (await query.execute()).length > 0;
}

export async function hasFiles(blobs: Blobs): Promise<boolean> {
  for (const prefix of PREFIXES) for await (const _ of blobs.list(prefix)) return true;
  return false;
}

export async function removeUnwanted({ db, blobs }: Store): Promise<void> {
  for (const prefix of PREFIXES)
    for await (const { key } of blobs.list(prefix)) if (!(await isWanted(db, key))) await blobs.remove(key);
}

async function holds(blobs: Blobs, key: string, seal: Seal): Promise<boolean> {
  const [stream, sealer] = [await blobs.get(key), new Sealer()];
  for await (const bytes of stream ?? []) sealer.addBytes(bytes);
  return stream !== undefined && sealer.matches(seal);
}

/** A file on its way back. It waits in `scratch`, since a model may not fit in memory. */
export async function receiveFile(blobs: Blobs, key: string, scratch: string) {
  const staged = join(scratch, 'file');
  await rm(staged, { force: true });
  const add = (bytes: Uint8Array): Promise<void> => appendFile(staged, bytes, { mode: 0o600 });
  await add(new Uint8Array());
  return {
    add,
    async finish(seal: Seal): Promise<void> {
      if (await holds(blobs, key, seal)) return;
      await blobs.put(key, await openAsBlob(staged));
      if (!(await holds(blobs, key, seal))) throw new Error('a file did not read back as it was written');
    },
  };
}
