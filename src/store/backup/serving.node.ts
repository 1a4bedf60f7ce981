// Keeps a restore and a running server apart.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import Database from 'libsql';
import { UnlitError } from '../../core/errors.ts';
import { isPostgres } from '../dialects.ts';
import type { Store } from '../store.node.ts';
import type { Db } from '../tables.ts';

/** An empty SQLite file. The system frees its lock when a process dies, and it holds between containers. */
export const LOCK_FILE = 'serving.lock';

type Release = () => void;

async function lock({ db, folder }: Store, statement: string, refusal: UnlitError): Promise<Release> {
  if (isPostgres(db)) return () => undefined;
  const file = join(folder, LOCK_FILE);
  // Opening one that exists would drop this process's locks on it.
  await writeFile(file, '', { flag: 'wx', mode: 0o600 }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EEXIST') throw error;
  });
  const database = new Database(file);
  try {
    database.exec(`pragma busy_timeout = 0; pragma journal_mode = off; ${statement}`);
  } catch (error) {
    database.close();
    throw Object(error).code === 'SQLITE_BUSY' ? refusal : error;
  }
  return () => database.close();
}

function running(): UnlitError {
  return new UnlitError(
    'usage',
    'A server, a worker or another command is using this data.',
    'Stop them all, restore, and start them again.',
  );
}

export function lockForServing(store: Store): Promise<Release> {
  const refusal = new UnlitError(
    'usage',
    'A restore is under way here.',
    'Start the server once it has ended.',
  );
  return lock(store, 'begin; pragma schema_version', refusal);
}

export function lockForRestoring(store: Store): Promise<Release> {
  return lock(store, 'begin exclusive', running());
}

/** For PostgreSQL. `db` is the restore's transaction, which holds up any process that starts later. */
export async function refuseOthers(db: Db): Promise<void> {
  // A connection lingers for a moment after it is closed.
  for (let tries = 0; tries < 10; tries++) {
    await sql`select pg_stat_clear_snapshot()`.execute(db);
    const { rows } = await sql`select pid from pg_stat_activity where datname = current_database()
      and application_name like 'unlit%' and pid <> pg_backend_pid()`.execute(db);
    if (rows.length === 0) return;
    await sleep(100);
  }
  throw running();
}
