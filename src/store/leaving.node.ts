import { giveWay } from '../core/giving-way.node.ts';
import { audit } from './audit.node.ts';
import { alongside, forPeople } from './locking.ts';
import { findPerson, type Person } from './participants.ts';
import { hasPhotos, removePhotos } from './photo-files.node.ts';
import { planPrompts } from './planning.node.ts';
import { askForScrub, isQuickToScrub, scrub } from './scrubbing/scrub.node.ts';
import { keepValue } from './server-state.ts';
import type { Store } from './store.node.ts';
import type { Db } from './tables.ts';
import { addTombstone, fileTombstones, participantMark } from './tombstones.node.ts';

const PHOTOS_OF = 'photos of ';
const CHUNKS_PER_COMMIT = 200;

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

async function finishFiles(store: Store): Promise<void> {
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
}

/** Does what cannot be part of an erasure's transaction, or was cut off after it. */
export async function finishErasures(store: Store, signal?: AbortSignal): Promise<void> {
  await finishFiles(store);
  await scrub(store, signal);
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

/** All-day motion can be gigabytes, and one commit of that size would hold up everyone. A last few are left. */
async function dropMostMotion(db: Db, participant: string): Promise<void> {
  const own = db.selectFrom('chunks').select('time').where('participant', '=', participant).orderBy('time');
  const next = own.limit(1).offset(CHUNKS_PER_COMMIT);
  for (let last = await next.executeTakeFirst(); last; last = await next.executeTakeFirst()) {
    const { time } = last;
    await forPeople(db, [participant], (within) =>
      within.deleteFrom('chunks').where('participant', '=', participant).where('time', '<=', time).execute(),
    );
    await giveWay();
  }
}

/** A large SQLite file is left for a chore to scrub. */
export async function erase(store: Store, person: Person, actor: string, now: number): Promise<void> {
  // An object store that cannot be reached says so now, while the request can still be repeated.
  await hasPhotos(store, person.id);
  await dropMostMotion(store.db, person.id);
  await forPeople(store.db, [person.id], async (db) => {
    if (await eraseRows(db, person, now))
      await audit(db, now, { actor, action: 'erase', study: person.study });
  });
  await finishFiles(store);
  if (await isQuickToScrub(store.db)) await scrub(store);
}
