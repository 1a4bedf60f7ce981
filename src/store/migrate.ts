import { type Kysely, type Migration, sql } from 'kysely';
import { UnlitError } from '../core/errors.ts';
import * as studies from './migrations/001-studies.ts';
import * as trials from './migrations/002-trials.ts';
import * as accounts from './migrations/003-accounts.ts';
import * as community from './migrations/004-community.ts';
import * as training from './migrations/005-training.ts';
import * as monitoring from './migrations/006-monitoring.ts';
import * as streams from './migrations/007-streams.ts';
import type { Db } from './tables.ts';

/** A released migration is never edited, and a database's format is how many it has had. */
const MIGRATIONS: Migration[] = [studies, trials, accounts, community, training, monitoring, streams];

async function formatOf(db: Db): Promise<number> {
  return (await sql`select number from migrations`.execute(db)).rows.length;
}

/** All in one transaction, which Kysely's own migrator does not use on SQLite. Processes take turns at it. */
export async function migrate(db: Db, file: string): Promise<void> {
  // Every command comes by here, and must not hold up the server for nothing.
  if ((await formatOf(db).catch(() => 0)) === MIGRATIONS.length) return;
  await db.transaction().execute(async (transaction) => {
    await sql`create table if not exists migrations (number integer primary key)`.execute(transaction);
    const done = await formatOf(transaction);
    if (done > MIGRATIONS.length) {
      const problem = `The database has format ${done}, and this Unlit reads up to ${MIGRATIONS.length}.`;
      throw new UnlitError('bad-input', problem, 'Upgrade Unlit.', { file });
    }
    for (let number = done + 1; number <= MIGRATIONS.length; number++) {
      await MIGRATIONS[number - 1].up(transaction as unknown as Kysely<unknown>);
      await sql`insert into migrations values (${number})`.execute(transaction);
    }
  });
}
