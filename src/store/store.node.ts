import { existsSync } from 'node:fs';
import { chmod, mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, UnlitError } from '../core/errors.ts';
import { type Blobs, folderBlobs } from './blobs.node.ts';
import { isPostgres } from './dialects.ts';
import { FOLDER, locate, SETTINGS_FILE, SQLITE } from './location.node.ts';
import { migrate } from './migrate.ts';
import type { Location } from './options.ts';
import { connectSqlite, DATABASE_FILE } from './sqlite.node.ts';
import type { Db } from './tables.ts';

/** A server's data: a database, and the photos and models beside it. By default all are in one folder. */
export interface Store {
  db: Db;
  blobs: Blobs;
  /** On this machine, and private. */
  folder: string;
  /** Opens the same store in a child process. It may hold passwords. */
  location: Required<Location>;
}

/** Marks a data folder whose database is elsewhere. */
const POSTGRES_MARK = 'uses-postgres';

function noData(place: string): UnlitError {
  const remedy = 'Give --data its folder, or start one with `unlit study`.';
  return new UnlitError('bad-input', 'There is no server’s data here.', remedy, { file: place });
}

/** `mark` is the file by which it will be known as ours. */
async function claimFolder(folder: string, mark: string): Promise<void> {
  try {
    if (!existsSync(join(folder, mark))) {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      const names = await readdir(folder);
      // It is about to be made private, and must not be somebody's home or project.
      const isOther = (name: string): boolean => name !== 'lost+found' && name !== SETTINGS_FILE;
      if (!names.includes(mark) && names.some((name) => isOther(name) && !name.startsWith(mark)))
        throw new UnlitError('bad-input', ...whyNot(names), { file: folder });
      await writeFile(join(folder, mark), '', { flag: 'a', mode: 0o600 });
    }
    await chmod(folder, 0o700);
  } catch (error) {
    throw cannotOpen(folder, error);
  }
}

function whyNot(names: string[]): [problem: string, remedy: string] {
  if (names.includes(POSTGRES_MARK))
    return [
      'This folder’s data is in PostgreSQL.',
      'Set UNLIT_DATABASE and UNLIT_OBJECTS as for the server.',
    ];
  if (names.includes(DATABASE_FILE))
    return [
      'This folder holds a SQLite database, and a PostgreSQL address is given too.',
      'Give --database sqlite to use the folder’s, or --data another folder.',
    ];
  return ['This folder holds other files.', 'Give --data a new or empty folder.'];
}

function cannotOpen(folder: string, error: unknown): UnlitError {
  if (error instanceof UnlitError) return error;
  const problem = `The data folder cannot be opened (${messageOf(error)}).`;
  return new UnlitError('bad-input', problem, 'Check its owner and its disk.', { file: folder });
}

async function openSqlite(folder: string, create: boolean): Promise<Db> {
  const file = join(folder, DATABASE_FILE);
  if (!create && !existsSync(file) && !existsSync(join(folder, POSTGRES_MARK))) throw noData(folder);
  await claimFolder(folder, DATABASE_FILE);
  let db: Db | undefined;
  try {
    db = connectSqlite(file);
    await migrate(db, file);
    return db;
  } catch (error) {
    await db?.destroy();
    throw cannotOpen(folder, error);
  }
}

async function openPostgres(folder: string, url: string, create: boolean): Promise<Db> {
  await claimFolder(folder, POSTGRES_MARK);
  return (await import('./postgres.node.ts')).openPostgres(url, create);
}

/** Opens a store, or a data folder named by itself, and brings its database up to date. */
export async function openStore(where: Location | string, { create = false } = {}): Promise<Store> {
  const location = locate(typeof where === 'string' ? { data: where } : where);
  const { data: folder, database, objects } = location;
  const blobs =
    objects === FOLDER ? folderBlobs(folder) : (await import('./bucket.node.ts')).bucketBlobs(objects);
  const db = await (database === SQLITE
    ? openSqlite(folder, create)
    : openPostgres(folder, database, create));
  return { db, blobs, folder, location };
}

export async function withStore<T>(
  where: Location | string,
  use: (store: Store) => Promise<T>,
  create = false,
): Promise<T> {
  const store = await openStore(where, { create });
  return use(store).finally(() => store.db.destroy());
}

/** Gives `use` a store whose database is read-only and stays as it was at the first query. It holds up no writer. */
export async function inSnapshot<T>(store: Store, use: (snapshot: Store) => Promise<T>): Promise<T> {
  const read = (db: Db): Promise<T> => use({ ...store, db });
  if (isPostgres(store.db))
    return store.db
      .transaction()
      .setIsolationLevel('repeatable read')
      .setAccessMode('read only')
      .execute(read);
  const reader = connectSqlite(join(store.folder, DATABASE_FILE), { reader: true });
  return reader
    .transaction()
    .execute(read)
    .finally(() => reader.destroy());
}
