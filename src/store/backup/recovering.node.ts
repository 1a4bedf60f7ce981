// All that a restore finds out before it touches anything.
import { existsSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { UnlitError } from '../../core/errors.ts';
import { Progress, type RunHooks } from '../../core/progress.ts';
import { folderBlobs } from '../blobs.node.ts';
import { locate, SQLITE } from '../location.node.ts';
import type { Location } from '../options.ts';
import { DATABASE_FILE } from '../sqlite.node.ts';
import { openStore, type Store } from '../store.node.ts';
import { filedTombstones, TOMBSTONES, type Tombstone } from '../tombstones.node.ts';
import type { Contents } from './format.ts';
import { checkBackup, type Source, sourceOf } from './reading.node.ts';
import { IF_DAMAGED, type Outcome, restoreInto } from './restoring.node.ts';
import { LOCK_FILE } from './serving.node.ts';

interface Request extends RunHooks {
  file: string;
  key?: string;
  replace: boolean;
  erasures: string[];
  now: () => number;
}

async function tombstonesAt(path: string, { secrets, signal }: Source): Promise<Tombstone[]> {
  if (!existsSync(path) || !statSync(path).isDirectory())
    return (await checkBackup({ file: path, secrets, signal })).tombstones;
  const folder = resolve(path, existsSync(join(path, TOMBSTONES)) ? TOMBSTONES : '');
  const found = await filedTombstones(folderBlobs(dirname(folder)), `${basename(folder)}/`);
  if (found.length > 0) return found;
  const remedy = 'Give --erasures a later backup, or a copy of the tombstones folder.';
  throw new UnlitError('bad-input', 'There are no tombstones in this folder.', remedy, { file: path });
}

async function openTarget(where: Location): Promise<Store> {
  const { data, database } = locate(where);
  const has = (name: string): boolean => existsSync(join(data, name));
  // A data folder that has lost its database would be taken for somebody else's.
  if (database === SQLITE && !has(DATABASE_FILE) && has(LOCK_FILE))
    await writeFile(join(data, DATABASE_FILE), '', { flag: 'wx', mode: 0o600 });
  return openStore(where, { create: true }).catch((error: unknown) => {
    if (!(error instanceof UnlitError) || !/malformed|not a database/.test(error.problem)) throw error;
    throw new UnlitError(error.code, error.problem, IF_DAMAGED, error.place);
  });
}

export async function restoreBackup(where: Location, request: Request): Promise<Contents & Outcome> {
  const { file, key, replace, erasures, now, signal } = request;
  const progress = new Progress(request.onProgress);
  const [checking, loading] = [progress.reserve(1), progress.reserve(9)];
  const source = await sourceOf(file, key, { signal, onProgress: loading });
  const checked = await checkBackup({ ...source, onProgress: checking });
  let { tombstones } = checked;
  for (const path of erasures) tombstones = tombstones.concat(await tombstonesAt(path, source));
  const store = await openTarget(where);
  const outcome = await restoreInto(store, { ...checked, tombstones, source, replace, now }).finally(() =>
    store.db.destroy(),
  );
  return { ...checked.contents, ...outcome };
}
