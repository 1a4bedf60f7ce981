import { existsSync, openAsBlob } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { UnlitError } from '../core/errors.ts';
import { type Files, writeFolder } from '../core/output.node.ts';
import { newCode } from '../trial/codes.ts';
import { audit } from './audit.node.ts';
import { folderBlobs, partsOf, readBlob } from './blobs.node.ts';
import { FOLDER } from './location.node.ts';
import type { VersionedKind } from './schema/training.ts';
import type { Store } from './store.node.ts';
import type { Db } from './tables.ts';

export type ModelKind = 'backbone' | VersionedKind;

export interface Deployed {
  id: string;
  kind: ModelKind;
  /** What a phone may show: those that beat their baselines. A backbone has one: its hash, a colon and its number of features. */
  outputs: string[];
}

const prefixOf = (id: string): string => `models/${id}/`;
const isInBucket = ({ location }: Store): boolean => location.objects !== FOLDER;

async function fetchModel({ blobs }: Store, id: string, folder: string): Promise<void> {
  const files: Files = {};
  for await (const { key } of blobs.list(prefixOf(id)))
    files[partsOf(key).slice(2).join('/')] = (await readBlob(blobs, key)) ?? null;
  if (Object.keys(files).length === 0)
    throw new UnlitError('failed', `The model ${id} is not in the bucket.`, 'Check the bucket’s address.');
  await mkdir(dirname(folder), { recursive: true, mode: 0o700 });
  await writeFolder(folder, files).catch((error: unknown) => {
    // Another process may have got there first.
    if (!existsSync(folder)) throw error;
  });
}

/** By folder, since every phone of a study asks for a new model at once. */
const fetching = new Map<string, Promise<void>>();

/** The model's folder on this machine. One in a bucket is copied here once, since a model never changes. */
export async function modelFolder(store: Store, id: string): Promise<string> {
  const folder = join(store.folder, 'models', id);
  if (isInBucket(store) && !existsSync(folder) && !fetching.has(folder))
    fetching.set(
      folder,
      fetchModel(store, id, folder).finally(() => fetching.delete(folder)),
    );
  await fetching.get(folder);
  return folder;
}

export async function activeModels(db: Db, study: string): Promise<Deployed[]> {
  const rows = await db
    .selectFrom('models')
    .select(['id', 'kind', 'outputs'])
    .where('study', '=', study)
    .where('active', '=', 1)
    .execute();
  return rows.map(({ id, kind, outputs }) => ({ id, kind: kind as ModelKind, outputs: JSON.parse(outputs) }));
}

export async function removeModelFiles({ folder, blobs }: Store, id: string): Promise<void> {
  for (const place of [folderBlobs(folder), blobs]) await place.remove(prefixOf(id));
}

/** Stores a model, inactive, and runs `finish` in the same transaction. If that fails, nothing is kept. */
export async function storeModel<Result>(
  store: Store,
  study: string,
  { kind, outputs }: Omit<Deployed, 'id'>,
  files: Files,
  now: number,
  finish: (db: Db, id: string) => Promise<Result>,
): Promise<Result> {
  const id = `${kind}-${newCode(10).toLowerCase()}`;
  const local = folderBlobs(store.folder);
  await writeFolder(join(store.folder, prefixOf(id)), files);
  try {
    if (isInBucket(store))
      for await (const { key } of local.list(prefixOf(id)))
        await store.blobs.put(key, await openAsBlob(join(store.folder, key)));
    return await store.db.transaction().execute(async (db) => {
      await db
        .insertInto('models')
        .values({
          id,
          study,
          kind,
          created: now,
          outputs: JSON.stringify(outputs),
          active: 0,
          erased_since: 0,
        })
        .execute();
      return finish(db, id);
    });
  } catch (error) {
    // A commit whose answer was lost may have gone through.
    if (!(await store.db.selectFrom('models').select('id').where('id', '=', id).executeTakeFirst()))
      await removeModelFiles(store, id).catch(() => undefined);
    throw error;
  }
}

/** Makes `id` the study's only active model of its kind, or with none leaves it without one. */
export async function setActive(db: Db, study: string, kind: ModelKind, id?: string): Promise<void> {
  await db
    .updateTable('models')
    .set({ active: 0 })
    .where('study', '=', study)
    .where('kind', '=', kind)
    .execute();
  if (id) await db.updateTable('models').set({ active: 1 }).where('id', '=', id).execute();
}

/** Gives a study its backbone. Every other kind goes through the register. */
export function addModel(
  store: Store,
  study: string,
  model: { kind: 'backbone'; outputs: string[] },
  files: Files,
  actor: string,
  now: number,
): Promise<string> {
  return storeModel(store, study, model, files, now, async (db, id) => {
    await setActive(db, study, model.kind, id);
    await audit(db, now, { actor, action: `deploy ${id}`, study });
    return id;
  });
}
