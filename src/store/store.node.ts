import { existsSync } from 'node:fs';
import { chmod, mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  CompiledQuery,
  type DatabaseConnection,
  Kysely,
  type SqliteDatabase,
  SqliteDialect,
  SqliteDriver,
} from 'kysely';
import Database from 'libsql';
import { messageOf, UnlitError } from '../core/errors.ts';
import { migrate } from './migrate.ts';
import type { Db, Tables } from './tables.ts';

/** A server's data: one folder with the database, photos and models. */
export interface Store {
  db: Db;
  folder: string;
}

const DATABASE_FILE = 'unlit.db';

/** A command may write while the server runs. Taking the lock first lets each wait for the other. */
class WaitingDriver extends SqliteDriver {
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('begin immediate'));
  }
}

function connect(file: string): Db {
  const database = new Database(file);
  // With `synchronous = full` a commit is on disk when it returns.
  database.exec(`pragma busy_timeout = 10000; pragma journal_mode = wal; pragma synchronous = full;
    pragma foreign_keys = on; pragma secure_delete = on; pragma temp_store = memory`);
  const config = { database: database as unknown as SqliteDatabase };
  return new Kysely<Tables>({
    dialect: Object.assign(new SqliteDialect(config), { createDriver: () => new WaitingDriver(config) }),
  });
}

async function createFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // It is about to be made private, and must not be somebody's home or project.
  if ((await readdir(folder)).some((name) => name !== 'lost+found' && !name.startsWith(DATABASE_FILE)))
    throw new UnlitError(
      'bad-input',
      'This folder holds other files.',
      'Give --data a new or empty folder.',
      { file: folder },
    );
  await writeFile(join(folder, DATABASE_FILE), '', { flag: 'a', mode: 0o600 });
}

/** Opens the data folder, private to its owner, and brings its database up to date. */
export async function openStore(folder: string, { create = false } = {}): Promise<Store> {
  const file = join(folder, DATABASE_FILE);
  if (!create && !existsSync(file))
    throw new UnlitError(
      'bad-input',
      'There is no server’s data here.',
      'Give --data its folder, or start one with `unlit study`.',
      { file: folder },
    );
  try {
    if (!existsSync(file)) await createFolder(folder);
    await chmod(folder, 0o700);
    const db = connect(file);
    await migrate(db, file).catch((error: unknown) => db.destroy().then(() => Promise.reject(error)));
    return { db, folder };
  } catch (error) {
    if (error instanceof UnlitError) throw error;
    throw new UnlitError(
      'bad-input',
      `The data folder cannot be opened (${messageOf(error)}).`,
      'Check its owner and its disk.',
      { file: folder },
    );
  }
}

export async function withStore<T>(
  folder: string,
  use: (store: Store) => Promise<T>,
  create = false,
): Promise<T> {
  const store = await openStore(folder, { create });
  return use(store).finally(() => store.db.destroy());
}
