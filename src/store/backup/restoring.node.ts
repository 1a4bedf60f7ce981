// The database is replaced in one transaction, so a failure at any point leaves it as it was. No file is
// removed until that has committed.
import { rm } from 'node:fs/promises';
import { sql } from 'kysely';
import { messageOf, UnlitError } from '../../core/errors.ts';
import { isoTime } from '../../core/time.ts';
import { audit } from '../audit.node.ts';
import { isPostgres } from '../dialects.ts';
import { finishErasures } from '../leaving.node.ts';
import { migrateTo } from '../migrate.ts';
import { newScratch } from '../scratch.node.ts';
import { withSpillOnDisk } from '../sqlite.node.ts';
import { COMMAND_LINE } from '../staff.node.ts';
import type { Store } from '../store.node.ts';
import type { Db } from '../tables.ts';
import { filedTombstones, tombstonesIn } from '../tombstones.node.ts';
import { hasFiles, isWanted, PREFIXES, receiveFile, removeUnwanted } from './files.node.ts';
import type { Seal } from './format.ts';
import { type Checked, type Part, partsIn, type Source } from './reading.node.ts';
import { inserterFor, linesOf, type Table, tablesIn } from './rows.node.ts';
import { Sealer } from './seals.node.ts';
import { lockForRestoring, refuseOthers } from './serving.node.ts';
import { eraseAgain, settle } from './settling.node.ts';
import { setAside } from './since.node.ts';

export const IF_DAMAGED = 'If unlit.db is damaged, move unlit.db* out of the folder and try again.';

export interface Outcome {
  /** People in the backup who had since been erased, and stay so. */
  erasedAgain: number;
  /** Whether it replaced a later state of the same installation, whose choices and access were kept. */
  keptLaterChoices: boolean;
}

interface Order extends Checked {
  source: Source;
  replace: boolean;
  now: () => number;
}

async function hasData(db: Db): Promise<boolean> {
  const any = db.selectFrom('studies').select('id').unionAll(db.selectFrom('staff').select('name as id'));
  return (await any.executeTakeFirst()) !== undefined;
}

async function checkStored(db: Db, table: Table, seal: Seal): Promise<void> {
  const sealer = new Sealer();
  for await (const lines of linesOf(db, table)) sealer.addLines(lines);
  if (!sealer.matches(seal)) throw new Error(`the table ${table.name} did not read back as it was written`);
}

/** Returns the first part after the tables. */
async function loadTables(db: Db, parts: AsyncIterator<Part>): Promise<Part> {
  const unfilled = new Map((await tablesIn(db)).map((table) => [table.name, table]));
  let table: Table | undefined;
  let insert: ReturnType<typeof inserterFor> | undefined;
  for (;;) {
    const part: Part = (await parts.next()).value;
    if ('table' in part) {
      table = unfilled.get(part.table);
      if (table?.columns.map(({ name }) => name).join() !== part.columns.join())
        throw new Error('the backup has a table that its format does not');
      unfilled.delete(part.table);
      insert = inserterFor(db, table);
    } else if ('lines' in part) await insert?.(part.lines);
    else if ('seal' in part) await checkStored(db, table as Table, part.seal);
    else if (unfilled.size > 0) throw new Error('the backup lacks a table that its format has');
    else return part;
  }
}

/** An erased person's photos are passed over, and never touch the disk. */
async function loadFiles(store: Store, first: Part, parts: AsyncIterator<Part>): Promise<void> {
  const scratch = await newScratch(store);
  let file: Awaited<ReturnType<typeof receiveFile>> | undefined;
  try {
    for (let part = first; !('contents' in part); part = (await parts.next()).value) {
      if ('file' in part)
        file = (await isWanted(store.db, part.file))
          ? await receiveFile(store.blobs, part.file, scratch)
          : undefined;
      else if ('bytes' in part) await file?.add(part.bytes);
      else if ('seal' in part) await file?.finish(part.seal);
      else throw new Error('the backup has a table among its files');
    }
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** `store.db` is a transaction. */
async function replaceAll(store: Store, { source, header, tombstones, now }: Order): Promise<Outcome> {
  const { db, blobs } = store;
  const known = [...tombstones, ...(await tombstonesIn(db)), ...(await filedTombstones(blobs))];
  const keepLaterChoices = await setAside(db, header);
  const names = (await tablesIn(db)).map(({ name }) => name);
  for (const name of [...names.reverse(), 'migrations']) await db.schema.dropTable(name).execute();
  await migrateTo(db, source.file, header.database);
  const parts = partsIn(source);
  try {
    if ((await parts.next()).value.header.id !== header.id) throw new Error('the file changed meanwhile');
    const next = await loadTables(db, parts);
    await migrateTo(db, source.file);
    const erasedAgain = await eraseAgain(db, known, now());
    const keptLaterChoices = await keepLaterChoices();
    await loadFiles(store, next, parts);
    await settle(db, now());
    const action = `restore the backup of ${isoTime(header.created)}`;
    await audit(db, now(), { actor: COMMAND_LINE, action });
    return { erasedAgain, keptLaterChoices };
  } finally {
    await parts.return(undefined);
  }
}

/** `store.db` is a transaction. */
async function replaceIfAllowed(store: Store, order: Order): Promise<Outcome> {
  if (isPostgres(store.db)) {
    await sql`set local idle_in_transaction_session_timeout = 0`.execute(store.db);
    await refuseOthers(store.db);
  }
  const hadFiles = await hasFiles(store.blobs);
  if (!order.replace && (hadFiles || (await hasData(store.db))))
    throw new UnlitError(
      'usage',
      'There is already data here, and restoring would discard whatever is not in the backup.',
      'Back it up and give --replace, or restore to an empty place.',
    );
  try {
    return await replaceAll(store, order);
  } catch (error) {
    // So that the next try finds the place empty.
    if (!hadFiles) await Promise.allSettled(PREFIXES.map((prefix) => store.blobs.remove(prefix)));
    throw error;
  }
}

async function inOneTransaction(store: Store, order: Order): Promise<Outcome> {
  const isSqlite = !isPostgres(store.db);
  // The rollback can fail too, and would hide it.
  let cause: unknown;
  const replace = (): Promise<Outcome> =>
    store.db.transaction().execute((db) =>
      replaceIfAllowed({ ...store, db }, order).catch((error: unknown) => {
        cause = error;
        throw error;
      }),
    );
  return (isSqlite ? withSpillOnDisk(store.db, store.folder, replace) : replace()).catch((error: unknown) => {
    if (cause instanceof UnlitError) throw cause;
    // A connection that is lost during the commit leaves its result unknown.
    const result = cause || isSqlite ? 'replaced nothing' : 'took effect either whole or not at all';
    throw new UnlitError(
      'failed',
      `The restore failed (${messageOf(cause ?? error)}), and ${result}.`,
      `Check that the disk has room. ${isSqlite ? IF_DAMAGED : 'Then try again.'}`,
    );
  });
}

async function tidy(store: Store): Promise<void> {
  await removeUnwanted(store);
  await finishErasures(store);
  // Without statistics, it would plan for empty tables.
  if (isPostgres(store.db)) await sql`analyze`.execute(store.db);
}

export async function restoreInto(store: Store, order: Order): Promise<Outcome> {
  const release = await lockForRestoring(store);
  try {
    const outcome = await inOneTransaction(store, order);
    await tidy(store).catch((error: unknown) => {
      const problem = `The backup is restored, but tidying up after it failed (${messageOf(error)}).`;
      throw new UnlitError('failed', problem, 'Restore it again, with --replace.');
    });
    return outcome;
  } finally {
    release();
  }
}
