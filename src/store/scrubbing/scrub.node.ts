// SQLite zeroes a deleted row, but copies linger in the write-ahead log, and in the gaps of pages from which the
// row was once moved. VACUUM would remove those, and stop every request until it had rewritten the whole file.
import { join } from 'node:path';
import { sql } from 'kysely';
import { giveWay } from '../../core/giving-way.node.ts';
import { isPostgres } from '../dialects.ts';
import { keepValue, keptValue } from '../server-state.ts';
import { DATABASE_FILE, withSpillOnDisk } from '../sqlite.node.ts';
import { inSnapshot, type Store } from '../store.node.ts';
import type { Db } from '../tables.ts';
import { hasKnownPages, pageCount, wipeGaps } from './gaps.node.ts';
import { logReader } from './log.node.ts';

type Depth = 'rewrite' | 'empty the log';

const SCRUB = 'scrub';
const PAGES_PER_COMMIT = 500;
/** 100 MB, which takes under a second. */
const FEW_PAGES = 25_000;

/** Has the next `scrub` do at least this much. */
export async function askForScrub(db: Db, depth: Depth): Promise<void> {
  const value = JSON.stringify(depth);
  await db
    .insertInto('server_state')
    .values({ name: SCRUB, value })
    .onConflict((on) => (depth === 'rewrite' ? on.column('name').doUpdateSet({ value }) : on.doNothing()))
    .execute();
}

export async function isQuickToScrub(db: Db): Promise<boolean> {
  return isPostgres(db) || (await pageCount(db)) < FEW_PAGES;
}

function noteRewritten(db: Db): Promise<void> {
  return keepValue(db, SCRUB, 'empty the log' satisfies Depth);
}

/**
 * Others write meanwhile, and SQLite may then renumber a page from ahead of the sweep to behind it. So the sweep
 * goes on through the pages in the log, which `held` keeps there, and ends in a commit at which no gap holds anything.
 */
async function sweep({ db, folder }: Store, held: Db, signal?: AbortSignal): Promise<void> {
  const [count, readLog] = [await pageCount(held), logReader(join(folder, DATABASE_FILE))];
  for (let [first, isDone] = [1, false]; !isDone && !signal?.aborted; first += PAGES_PER_COMMIT) {
    isDone = await db.transaction().execute(async (own) => {
      if (!(await hasKnownPages(own))) return true;
      const pages =
        first <= count
          ? Array.from({ length: PAGES_PER_COMMIT }, (_, index) => first + index)
          : readLog(PAGES_PER_COMMIT);
      await wipeGaps(own, pages);
      if (pages.length >= PAGES_PER_COMMIT) return false;
      await noteRewritten(own);
      return true;
    });
    await giveWay();
  }
}

function vacuum({ db, folder }: Store): Promise<void> {
  return db.connection().execute(async (connection) => {
    await withSpillOnDisk(connection, folder, () => sql`vacuum`.execute(connection));
    await noteRewritten(connection);
  });
}

function emptyLog(db: Db): Promise<void> {
  return db.connection().execute(async (connection) => {
    if ((await keptValue<Depth>(connection, SCRUB)) !== 'empty the log') return;
    // Waiting for a reader would stall every request.
    await sql`pragma busy_timeout = 0`.execute(connection);
    const { rows } = await sql<{ busy: number }>`pragma wal_checkpoint(truncate)`
      .execute(connection)
      .finally(() => sql`pragma busy_timeout = 10000`.execute(connection));
    if (rows[0].busy !== 0) return;
    // Another process may have asked for a rewrite meanwhile.
    await connection
      .deleteFrom('server_state')
      .where('name', '=', SCRUB)
      .where('value', '=', JSON.stringify('empty the log' satisfies Depth))
      .execute();
  });
}

/** Does what has been asked for. `signal`, or a reader in another process, can leave some for a later call. */
export async function scrub(store: Store, signal?: AbortSignal): Promise<void> {
  const { db } = store;
  if (isPostgres(db)) return;
  if ((await keptValue<Depth>(db, SCRUB)) === 'rewrite')
    await ((await hasKnownPages(db))
      ? inSnapshot(store, (held) => sweep(store, held.db, signal))
      : vacuum(store));
  await emptyLog(db);
}
