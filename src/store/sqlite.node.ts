import { resolve } from 'node:path';
import {
  CompiledQuery,
  type DatabaseConnection,
  Kysely,
  type SqliteDatabase,
  SqliteDialect,
  SqliteDriver,
  SqliteQueryCompiler,
  sql,
} from 'kysely';
import Database from 'libsql';
import { memoised } from '../core/memo.ts';
import { portable } from './dialects.ts';
import type { Db, Tables } from './tables.ts';

export const DATABASE_FILE = 'unlit.db';
/** Preparing a statement costs more than running most of them. */
const STATEMENTS = 500;

/** A command may write while the server runs. Taking the lock first lets each wait for the other. */
class WaitingDriver extends SqliteDriver {
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('begin immediate'));
  }

  /** On a full disk SQLite has already rolled back, and saying so would hide the cause. */
  override async rollbackTransaction(connection: DatabaseConnection): Promise<void> {
    await super.rollbackTransaction(connection).catch((error: Error) => {
      if (!error.message.includes('no transaction is active')) throw error;
    });
  }
}

class Compiler extends SqliteQueryCompiler {
  protected override addParameter(value: unknown): void {
    super.addParameter(portable(value));
  }
}

/** libsql takes twice as long to give a row as an object as it does to give it as a list. */
function prepared(database: Database.Database, text: string): unknown {
  const statement = database.prepare(text);
  if (!statement.reader) return statement;
  statement.raw();
  let [names, blank]: [string[], Record<string, unknown>] = [[], {}];
  function rowOf(values: unknown[]): object {
    // A migration can widen `select *`.
    if (values.length !== names.length) {
      names = statement.columns().map(({ name }) => name);
      blank = Object.fromEntries(names.map((name) => [name, null]));
    }
    const row = { ...blank };
    for (let index = 0; index < values.length; index++) row[names[index]] = values[index];
    return row;
  }
  return { reader: true, all: (given: unknown[]) => (statement.all(given) as unknown[][]).map(rowOf) };
}

/** A `reader` cannot write, and its transactions hold up nobody. */
export function connectSqlite(file: string, { reader = false } = {}): Db {
  const database = new Database(file);
  // With `synchronous = full` a commit is on disk when it returns.
  database.exec(`pragma busy_timeout = 10000; pragma journal_mode = wal; pragma synchronous = full;
    pragma foreign_keys = on; pragma secure_delete = on; pragma temp_store = memory; pragma query_only = ${reader}`);
  const prepare = memoised((text) => prepared(database, text), STATEMENTS);
  const config = { database: { prepare, close: () => database.close() } as unknown as SqliteDatabase };
  return new Kysely<Tables>({
    dialect: Object.assign(new SqliteDialect(config), {
      createDriver: () => new (reader ? SqliteDriver : WaitingDriver)(config),
      createQueryCompiler: () => new Compiler(),
    }),
  });
}

/** For work whose temporary pages may not fit in memory. They must not leave the private folder. */
export async function withSpillOnDisk<T>(db: Db, folder: string, work: () => Promise<T>): Promise<T> {
  await sql`pragma temp_store = file`.execute(db);
  await sql`pragma temp_store_directory = ${sql.lit(resolve(folder))}`.execute(db);
  return work().finally(async () => {
    await sql`pragma temp_store_directory = ''`.execute(db);
    await sql`pragma temp_store = memory`.execute(db);
  });
}
