import { sql } from 'kysely';
import { audit } from './audit.node.ts';
import { isPostgres } from './dialects.ts';
import { alongside, forPeople } from './locking.ts';
import { findPerson, type Person } from './participants.ts';
import { hasPhotos, removePhotos } from './photo-files.node.ts';
import { planPrompts } from './prompts.ts';
import { keepValue } from './server-state.ts';
import { withSpillOnDisk } from './sqlite.node.ts';
import type { Store } from './store.node.ts';
import type { Db } from './tables.ts';
import { addTombstone, fileTombstones, participantMark } from './tombstones.node.ts';

const SCRUB = 'scrub';
const PHOTOS_OF = 'photos of ';

/** Has the next `scrub` do at least this much. */
export async function askForScrub(db: Db, depth: 'rewrite' | 'empty the log'): Promise<void> {
  const value = JSON.stringify(depth);
  await db
    .insertInto('server_state')
    .values({ name: SCRUB, value })
    .onConflict((on) => (depth === 'rewrite' ? on.column('name').doUpdateSet({ value }) : on.doNothing()))
    .execute();
}

/** Keeps what was collected, and ends prompts and collection. */
export async function withdraw({ db }: Store, { id }: Person, actor: string, now: number): Promise<void> {
  await forPeople(db, [id], async (transaction) => {
    const person = await findPerson(transaction, id);
    if (person?.withdrawn !== null) return;
    await transaction
      .updateTable('participants')
      .set({ withdrawn: now, push: null })
      .where('id', '=', person.id)
      .execute();
    await planPrompts(transaction, { ...person, withdrawn: now }, now);
    await audit(transaction, now, { actor, action: 'withdraw', study: person.study, participant: person.id });
  });
}

/**
 * Deleted rows are zeroed, but copies linger in the write-ahead log and in the gaps of pages. This rewrites
 * the file, if an erasure has asked for it. A reader in another process can hold it up until a later call.
 */
export async function scrub({ db, folder }: Store): Promise<void> {
  if (isPostgres(db)) return;
  await db.connection().execute(async (connection) => {
    const wanted = await connection
      .selectFrom('server_state')
      .select('value')
      .where('name', '=', SCRUB)
      .executeTakeFirst();
    if (!wanted) return;
    if (wanted.value === '"rewrite"') {
      await withSpillOnDisk(connection, folder, () => sql`vacuum`.execute(connection));
      await connection
        .updateTable('server_state')
        .set({ value: '"empty the log"' })
        .where('name', '=', SCRUB)
        .execute();
    }
    // Waiting for that reader would stall every request.
    await sql`pragma busy_timeout = 0`.execute(connection);
    const { rows } = await sql<{ busy: number }>`pragma wal_checkpoint(truncate)`
      .execute(connection)
      .finally(() => sql`pragma busy_timeout = 10000`.execute(connection));
    if (rows[0].busy === 0) await connection.deleteFrom('server_state').where('name', '=', SCRUB).execute();
  });
}

/** Does what cannot be part of an erasure's transaction. A chore calls it too, in case that was cut off. */
export async function finishErasures(store: Store): Promise<void> {
  const owed = await store.db
    .selectFrom('server_state')
    .select('name')
    .where('name', 'like', `${PHOTOS_OF}%`)
    .execute();
  for (const { name } of owed) {
    await removePhotos(store, name.slice(PHOTOS_OF.length));
    await alongside(store.db, async (db) => {
      await db.deleteFrom('server_state').where('name', '=', name).execute();
      await askForScrub(db, 'rewrite');
    });
  }
  await fileTombstones(store);
  await scrub(store);
}

/**
 * Leaves only a tombstone, a count for the study, and a flag on each model that may have learned from them.
 * False if they were gone already. `db` is a transaction, and `finishErasures` must follow it.
 */
export async function eraseRows(
  db: Db,
  person: Pick<Person, 'id' | 'study' | 'joined' | 'seed'>,
  time: number,
): Promise<boolean> {
  const { id, study, joined } = person;
  const { numDeletedRows } = await db
    .deleteFrom('participants')
    .where('id', '=', id)
    .executeTakeFirstOrThrow();
  if (numDeletedRows === 0n) return false;
  await db
    .updateTable('studies')
    .set((of) => ({ erased: of('erased', '+', 1) }))
    .where('id', '=', study)
    .execute();
  await db
    .updateTable('models')
    .set((of) => ({ erased_since: of('erased_since', '+', 1) }))
    .where('study', '=', study)
    .where('kind', '!=', 'backbone')
    .where('created', '>=', joined)
    .execute();
  await addTombstone(db, { mark: participantMark(person), time });
  // So that a crash cannot leave photos that nothing points to.
  await keepValue(db, PHOTOS_OF + id, true);
  return true;
}

export async function erase(store: Store, person: Person, actor: string, now: number): Promise<void> {
  // An object store that cannot be reached says so now, while the request can still be repeated.
  await hasPhotos(store, person.id);
  await forPeople(store.db, [person.id], async (db) => {
    if (await eraseRows(db, person, now))
      await audit(db, now, { actor, action: 'erase', study: person.study });
  });
  await finishErasures(store);
}
