import { type Kysely, type Migration, sql } from 'kysely';
import { UnlitError } from '../core/errors.ts';
import * as studies from './migrations/001-studies.ts';
import * as trials from './migrations/002-trials.ts';
import * as accounts from './migrations/003-accounts.ts';
import * as community from './migrations/004-community.ts';
import * as training from './migrations/005-training.ts';
import * as monitoring from './migrations/006-monitoring.ts';
import * as streams from './migrations/007-streams.ts';
import * as tombstones from './migrations/008-tombstones.ts';
import type { Db } from './tables.ts';

/** A released migration is never edited, and a database's format is how many it has had. */
const MIGRATIONS: Migration[] = [
  studies,
  trials,
  accounts,
  community,
  training,
  monitoring,
  streams,
  tombstones,
];

export const DATABASE_FORMAT = MIGRATIONS.length;

export async function formatOf(db: Db): Promise<number> {
  return (await sql`select number from migrations`.execute(db)).rows.length;
}

/** `db` is a transaction. */
export async function migrateTo(db: Db, file: string, format = DATABASE_FORMAT): Promise<void> {
  await sql`create table if not exists migrations (number integer primary key)`.execute(db);
  const done = await formatOf(db);
  if (done > DATABASE_FORMAT) {
    const problem = `The database has format ${done}, and this Unlit reads up to ${DATABASE_FORMAT}.`;
    throw new UnlitError('bad-input', problem, 'Upgrade Unlit.', { file });
  }
  for (let number = done + 1; number <= format; number++) {
    await MIGRATIONS[number - 1].up(db as unknown as Kysely<unknown>);
    await sql`insert into migrations values (${number})`.execute(db);
  }
}

/** All in one transaction, which Kysely's own migrator does not use on SQLite. Processes take turns at it. */
export async function migrate(db: Db, file: string): Promise<void> {
  // Every command comes by here, and must not hold up the server for nothing.
  if ((await formatOf(db).catch(() => 0)) === DATABASE_FORMAT) return;
  await db.transaction().execute((transaction) => migrateTo(transaction, file));
}
