// What lets a restore erase someone again. A mark is a hash, which says nothing to one who lacks their data.
import { newToken } from '../trial/codes.ts';
import type { Blobs } from './blobs.node.ts';
import { hashOf } from './secrets.node.ts';
import { agreedValue } from './server-state.ts';
import type { Store } from './store.node.ts';
import type { Db, Tables } from './tables.ts';

export type Tombstone = Pick<Tables['tombstones'], 'mark' | 'time'>;

/** Among the photos and models, each is also an empty file, so that it outlasts the database. */
export const TOMBSTONES = 'tombstones/';

export function participantMark({
  id,
  joined,
  seed,
}: Pick<Tables['participants'], 'id' | 'joined' | 'seed'>): string {
  return hashOf(JSON.stringify([id, joined, seed]));
}

/** A name on a forum can be guessed, so its mark needs this too. It must exist before any backup is taken. */
export function saltOf(db: Db): Promise<string> {
  return agreedValue(db, 'tombstone salt', newToken());
}

export function memberMark(salt: string, study: string, author: string): string {
  return hashOf(JSON.stringify([salt, study, author]));
}

export function nameOf({ mark, time }: Tombstone): string {
  return `${mark}-${time}`;
}

/** `db` is the erasure's transaction. */
export async function addTombstone(db: Db, { mark, time }: Tombstone): Promise<void> {
  await db
    .insertInto('tombstones')
    .values({ mark, time: Math.floor(time), filed: 0 })
    .onConflict((on) => on.doNothing())
    .execute();
}

export function tombstonesIn(db: Db): Promise<Tombstone[]> {
  return db.selectFrom('tombstones').select(['mark', 'time']).execute();
}

export async function fileTombstones({ db, blobs }: Store): Promise<void> {
  for (const own of await db.selectFrom('tombstones').selectAll().where('filed', '=', 0).execute()) {
    await blobs.put(TOMBSTONES + nameOf(own), new Uint8Array());
    await db
      .updateTable('tombstones')
      .set({ filed: 1 })
      .where('mark', '=', own.mark)
      .where('time', '=', own.time)
      .execute();
  }
}

export async function filedTombstones(blobs: Blobs, prefix = TOMBSTONES): Promise<Tombstone[]> {
  const found: Tombstone[] = [];
  for await (const { key } of blobs.list(prefix)) {
    const [, mark, time] = /\/([0-9a-f]{64})-(\d+)$/.exec(key) ?? [];
    if (mark) found.push({ mark, time: Number(time) });
  }
  return found;
}
