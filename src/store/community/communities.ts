import { DAY, WEEK } from '../../core/time.ts';
import { forForums } from '../locking.ts';
import type { Db, Tables } from '../tables.ts';

export type CommunityRow = Tables['communities'];

export const SETTLED = 3;
export const NO_MODEL = 'none';

const FIRST_MONDAY = 4 * DAY;

/** Weeks start on Monday, in UTC. */
export function weekOf(time: number): number {
  return Math.floor((time - FIRST_MONDAY) / WEEK);
}

export function weekStart(week: number): number {
  return FIRST_MONDAY + week * WEEK;
}

/** Few enough for one statement's parameters, and for a transaction that keeps no request waiting. */
export function* inBatches<T>(items: readonly T[], size = 250): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** The longest that SQLite sleeps between tries, once it has waited so many milliseconds. */
function retryAfter(waited: number): number {
  return Math.min(100, 7 + waited / 2);
}

/** A long job's transaction. It then rests until a write that was waiting for SQLite's lock has tried again. */
export async function inTurn<T>(db: Db, work: (db: Db) => Promise<T>): Promise<T> {
  const started = performance.now();
  const result = await forForums(db, work);
  await new Promise((resolve) => setTimeout(resolve, retryAfter(performance.now() - started)));
  return result;
}

export function findCommunity(db: Db, study: string): Promise<CommunityRow | undefined> {
  return db.selectFrom('communities').selectAll().where('study', '=', study).executeTakeFirst();
}

export async function setCommunity(db: Db, study: string, values: Partial<CommunityRow>): Promise<void> {
  await db
    .insertInto('communities')
    .values({ study, changes: 0, refreshed: 0, ...values })
    .onConflict((on) => on.column('study').doUpdateSet(values))
    .execute();
}

/** Tells the next refresh that there is work, and whose timelines to make again. */
export async function noteChange(db: Db, study: string, authors: (string | null)[] = []): Promise<void> {
  await db
    .insertInto('communities')
    .values({ study, changes: 1, refreshed: 0 })
    .onConflict((on) =>
      on.column('study').doUpdateSet((of) => ({ changes: of('communities.changes', '+', 1) })),
    )
    .execute();
  await outdateMembers(db, study, authors);
}

export async function outdateMembers(db: Db, study: string, authors: (string | null)[]): Promise<void> {
  for (const batch of inBatches([...new Set(authors)].filter((author) => author !== null)))
    await db
      .updateTable('forum_members')
      .set((of) => ({ stale: of('stale', '+', 1) }))
      .where('study', '=', study)
      .where('author', 'in', batch)
      .execute();
}
