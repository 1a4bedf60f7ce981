import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Files, writeFolder } from '../core/output.node.ts';
import { newCode } from '../trial/codes.ts';
import { audit } from './audit.node.ts';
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

export function modelFolder({ folder }: Store, id: string): string {
  return join(folder, 'models', id);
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
  await writeFolder(modelFolder(store, id), files);
  try {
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
    await rm(modelFolder(store, id), { recursive: true, force: true });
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
