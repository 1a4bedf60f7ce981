import { UnlitError } from '../core/errors.ts';
import { audit } from './audit.node.ts';
import { removeModelFiles } from './models.node.ts';
import type { VersionedKind } from './schema/training.ts';
import type { Store } from './store.node.ts';
import type { Db } from './tables.ts';
import { type Change, milestonesOf } from './trials.node.ts';

async function checkUnneeded(db: Db, study: string, id: string, isActive: boolean): Promise<void> {
  if (isActive)
    throw new UnlitError('bad-input', 'This version is in use.', 'Activate another, or roll back, first.');
  const { frozen, locked } = await milestonesOf(db, study);
  const judged = db
    .selectFrom('decisions')
    .select('model')
    .where('study', '=', study)
    .where('model', '=', id)
    .where('outcome', 'is not', null)
    .limit(1);
  if (frozen !== null && locked === null && (await judged.executeTakeFirst()))
    throw new UnlitError(
      'bad-input',
      'This version chose moments in a trial that is still running.',
      'Delete it after the data lock.',
    );
}

/** Only its number is kept, which no other version may take. Doing it again finishes a try that was cut off. */
export async function deleteVersion(
  store: Store,
  study: string,
  kind: VersionedKind,
  version: number,
  { actor, now }: Change,
): Promise<void> {
  const id = await store.db.transaction().execute(async (db) => {
    const versions = await db
      .selectFrom('model_versions as own')
      .leftJoin('models', 'models.id', 'own.model')
      .select(['model', 'version', 'active'])
      .where('own.study', '=', study)
      .where('own.kind', '=', kind)
      .execute();
    const { model, active } = versions.find((own) => own.version === version) ?? {};
    if (!model)
      throw new UnlitError('bad-input', `This study has no ${kind} model ${version}.`, 'Check the number.');
    if (active === null) return model;
    await checkUnneeded(db, study, model, active === 1);
    await db.deleteFrom('models').where('id', '=', model).execute();
    await db
      .updateTable('model_versions')
      .set({ evaluation: null, turn: null })
      .where('model', '=', model)
      .execute();
    await audit(db, now, { actor, action: `delete ${kind} model ${version}`, study });
    return model;
  });
  await removeModelFiles(store, id);
}
