import { Kysely, PostgresDialect, PostgresQueryCompiler, sql } from 'kysely';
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

function connectPostgres(url: string): Db {
  const pool = new pg.Pool({
    connectionString: url,
    types,
    application_name: 'unlit',
    keepAlive: true,
    connectionTimeoutMillis: 10 * SECOND,
  });
  // A lost connection fails its query and is replaced. Unheard, the event would end the process.
  pool.on('error', () => undefined);
  pool.on('connect', (client) => client.on('error', () => undefined));
  return new Kysely<Tables>({
    dialect: Object.assign(new PostgresDialect({ pool }), { createQueryCompiler: () => new Compiler() }),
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
