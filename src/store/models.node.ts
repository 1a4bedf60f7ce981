import { join } from 'node:path';
import { type Files, writeFolder } from '../core/output.node.ts';
import { newCode } from '../trial/codes.ts';
import { audit } from './audit.node.ts';
import type { Store } from './store.node.ts';
import type { Db } from './tables.ts';

export type ModelKind = 'backbone' | 'photos' | 'sensors' | 'risk';

export interface Deployed {
  id: string;
  kind: ModelKind;
  /** Those that beat their baselines. A backbone has one: its hash, a colon and its number of features. */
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

/** Makes it the study's model of its kind. The one before is kept, inactive. */
export async function addModel(
  store: Store,
  study: string,
  { kind, outputs }: Omit<Deployed, 'id'>,
  files: Files,
  actor: string,
  now: number,
): Promise<string> {
  const id = `${kind}-${newCode(10).toLowerCase()}`;
  await writeFolder(modelFolder(store, id), files);
  await store.db.transaction().execute(async (db) => {
    await db
      .updateTable('models')
      .set({ active: 0 })
      .where('study', '=', study)
      .where('kind', '=', kind)
      .execute();
    await db
      .insertInto('models')
      .values({ id, study, kind, created: now, outputs: JSON.stringify(outputs), active: 1, erased_since: 0 })
      .execute();
    await audit(db, now, { actor, action: `deploy ${id}`, study });
  });
  return id;
}
