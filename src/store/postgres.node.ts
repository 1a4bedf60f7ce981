import {
  CompiledQuery,
  type DatabaseConnection,
  Kysely,
  PostgresDialect,
  PostgresDriver,
  PostgresQueryCompiler,
  sql,
  type TransactionSettings,
} from 'kysely';
import pg from 'pg';
import { messageOf, UnlitError } from '../core/errors.ts';
import { SECOND } from '../core/time.ts';
import { portable } from './dialects.ts';
import { migrate } from './migrate.ts';
import type { Db, Tables } from './tables.ts';

const { BOOL, INT8, NUMERIC } = pg.types.builtins;

/** Counts, sums and truths come back as the numbers that SQLite gives. */
const types = new pg.TypeOverrides();
types.setTypeParser(INT8, Number);
types.setTypeParser(NUMERIC, Number);
types.setTypeParser(BOOL, (text) => Number(text === 't'));

class Compiler extends PostgresQueryCompiler {
  protected override addParameter(value: unknown): void {
    super.addParameter(portable(value));
  }
}

/** So that a machine which vanishes in the middle of a transaction does not keep its locks. */
const BEGIN = `begin isolation level read committed; set local idle_in_transaction_session_timeout = '60s'`;
const ALONE = CompiledQuery.raw(`${BEGIN}; select pg_advisory_xact_lock(hashtext('unlit'))`);
/** Frequent work finds its rows by key. The planner would rather read every record to decide for 100 people. */
const BY_KEY = 'set local enable_hashjoin = off; set local enable_mergejoin = off; set local jit = off';
const ALONGSIDE = CompiledQuery.raw(
  `${BEGIN}; ${BY_KEY}; set local lock_timeout = '30s'; select pg_advisory_xact_lock_shared(hashtext('unlit'))`,
);

/** Gives each kind of transaction in locking.ts its lock. A snapshot needs none. */
class LockingDriver extends PostgresDriver {
  override async beginTransaction(
    connection: DatabaseConnection,
    settings: TransactionSettings,
  ): Promise<void> {
    if (settings.accessMode === 'read only') return super.beginTransaction(connection, settings);
    await connection
      .executeQuery(settings.isolationLevel ? ALONGSIDE : ALONE)
      .catch(async (error: unknown) => {
        // Kysely would put the connection back in the pool, still in its failed transaction.
        await connection.executeQuery(CompiledQuery.raw('rollback')).catch(() => undefined);
        throw error;
      });
  }
}

function connectPostgres(url: string): Db {
  const pool = new pg.Pool({
    connectionString: url,
    types,
    application_name: 'unlit',
    keepAlive: true,
    keepAliveInitialDelayMillis: 10 * SECOND,
    connectionTimeoutMillis: 10 * SECOND,
  });
  // A lost connection fails its query and is replaced. Unheard, the event would end the process.
  pool.on('error', () => undefined);
  pool.on('connect', (client) => client.on('error', () => undefined));
  return new Kysely<Tables>({
    dialect: Object.assign(new PostgresDialect({ pool }), {
      createDriver: () => new LockingDriver({ pool }),
      createQueryCompiler: () => new Compiler(),
    }),
  });
}

/** Connects, and brings the database up to date. Only with `create` may it be empty. */
export async function openPostgres(url: string, create: boolean): Promise<Db> {
  const { host, pathname } = new URL(url);
  const file = `postgres://${host}${pathname}`;
  const db = connectPostgres(url);
  try {
    const { rows } = await sql<{ encoding: string; used: number }>`select
      current_setting('server_encoding') as encoding, to_regclass('migrations') is not null as used`.execute(
      db,
    );
    if (rows[0].encoding !== 'UTF8')
      throw new UnlitError(
        'bad-input',
        `The database’s encoding is ${rows[0].encoding}.`,
        'Create it as UTF8.',
        { file },
      );
    if (!create && !rows[0].used)
      throw new UnlitError(
        'bad-input',
        'There is no server’s data here.',
        'Check the address, or start one with `unlit study`.',
        { file },
      );
    await migrate(db, file);
    return db;
  } catch (error) {
    await db.destroy();
    if (error instanceof UnlitError) throw error;
    // Of a host with several addresses, the error has only a code.
    const cause = messageOf(error) || (error as NodeJS.ErrnoException).code;
    const remedy = 'Check that PostgreSQL runs, and the address, user and password.';
    throw new UnlitError('failed', `The database cannot be opened (${cause}).`, remedy, { file });
  }
}
