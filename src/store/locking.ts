// A plain `db.transaction()` runs alone on both databases, so it is always safe. Frequent work uses what is
// here instead, which on PostgreSQL runs side by side and waits only for the rows that it locks.
import { type SelectQueryBuilder, sql } from 'kysely';
import { isPostgres } from './dialects.ts';
import type { Db, Tables } from './tables.ts';

/** A deadlock, a key that another has just taken, and a row that another has just deleted. */
const LOST_RACE = ['40P01', '23505', '23503'];
const TRIES = 3;

/**
 * Overlaps others of its kind but no plain transaction, so protocols, milestones and active models hold still.
 * `work` must lock what it reads in order to write, and may be run again.
 */
export async function alongside<T>(db: Db, work: (db: Db) => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await db.transaction().setIsolationLevel('read committed').execute(work);
    } catch (error) {
      if (tries === TRIES || !LOST_RACE.includes(Object(error).code)) throw error;
    }
  }
}

type Query<Name extends keyof Tables, Row> = SelectQueryBuilder<Tables, Name, Row>;

/** Its rows are held until the transaction ends. */
export function locking<Name extends keyof Tables, Row>(db: Db, query: Query<Name, Row>): Query<Name, Row> {
  return isPostgres(db) ? query.forNoKeyUpdate() : query;
}

/** A person's row stands for all of theirs, in every table. */
export function forPeople<T>(db: Db, ids: string[], work: (db: Db) => Promise<T>): Promise<T> {
  return alongside(db, async (own) => {
    if (isPostgres(own) && ids.length > 0)
      await locking(
        own,
        own.selectFrom('participants').select('id').where('id', 'in', ids).orderBy('id'),
      ).execute();
    return work(own);
  });
}

/** Up to `most` rows whose people nobody else holds, and locks those people. It waits only if all are held. */
export async function claimPeople<Name extends keyof Tables, Row>(
  db: Db,
  query: Query<Name, Row>,
  most: number,
) {
  if (!isPostgres(db)) return query.limit(most).execute();
  const held = query.forNoKeyUpdate('participants' as never);
  const free = await held.skipLocked().limit(most).execute();
  return free.length > 0 ? free : held.limit(1).execute();
}

/** Writes to forums take turns among themselves, and hold up no participant. */
export function forForums<T>(db: Db, work: (db: Db) => Promise<T>): Promise<T> {
  return alongside(db, async (own) => {
    if (isPostgres(own)) await sql`select pg_advisory_xact_lock(hashtext('unlit forums'))`.execute(own);
    return work(own);
  });
}
