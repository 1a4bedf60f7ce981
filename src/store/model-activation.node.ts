// Which version is in use. Each function here takes a transaction, and gives the version now active.
import { UnlitError } from '../core/errors.ts';
import { audit } from './audit.node.ts';
import { type ModelVersion, versionsOf } from './model-versions.node.ts';
import { setActive } from './models.node.ts';
import { runsOnPhones, type VersionedKind } from './schema/training.ts';
import type { Db } from './tables.ts';
import { type Change, recordChange } from './trials.node.ts';

export interface Activation extends Change {
  /** Accepts a risk or posts model that did not beat its baselines, or has no evaluation. */
  unproven?: boolean;
}

function nameOf(kind: VersionedKind, model: ModelVersion | undefined): string {
  if (model) return `${kind} model ${model.version}`;
  return kind === 'risk' ? 'the day-one rule' : `no ${kind} model`;
}

/** Whether it may go into use on its evaluation alone. It throws if it may not go into use at all. */
function isProven({ kind, outputs, evaluation }: ModelVersion, accepted: boolean): boolean {
  if (runsOnPhones(kind)) {
    if (outputs.length > 0) return true;
    throw new UnlitError(
      'bad-model',
      'No output of this model beat its baselines, so none may be shown.',
      'Collect more data, and evaluate again.',
    );
  }
  if (evaluation?.outcome === 'beats') return true;
  // What it would replace may be no better, so this is for staff to judge.
  if (accepted) return false;
  throw new UnlitError(
    'bad-model',
    evaluation ? 'This model was not shown to beat its baselines.' : 'This model has no evaluation.',
    'To use it all the same, say so (--unproven). That is recorded.',
  );
}

async function record(db: Db, study: string, kind: VersionedKind, what: string, change: Change) {
  // A posts model serves the forum, and changes nothing that the trial does.
  if (kind === 'posts') await audit(db, change.now, { actor: change.actor, action: what, study });
  else await recordChange(db, study, what, change);
}

/** Version 0 is no model, which for risk means the day-one rule. */
export async function activateVersion(
  db: Db,
  study: string,
  kind: VersionedKind,
  version: number,
  { unproven = false, ...change }: Activation,
): Promise<ModelVersion | undefined> {
  const versions = await versionsOf(db, study, kind);
  const model = versions.find((each) => each.version === version);
  if (!model && version !== 0)
    throw new UnlitError(
      'bad-input',
      `This study has no ${kind} model ${version}.`,
      versions.length > 0 ? `Its latest is ${versions[0].version}.` : 'Train or register one first.',
    );
  if (model === versions.find(({ active }) => active)) return model;
  const caveat = model && !isProven(model, unproven) ? ', unproven' : '';
  await record(db, study, kind, `activate ${nameOf(kind, model)}${caveat}`, change);
  await setActive(db, study, kind, model?.id);
  if (!model) return undefined;
  const { turn } = await db
    .selectFrom('model_versions')
    .select((of) => of.fn.max('turn').as('turn'))
    .where('study', '=', study)
    .executeTakeFirstOrThrow();
  await db
    .updateTable('model_versions')
    .set({ turn: (turn ?? 0) + 1 })
    .where('model', '=', model.id)
    .execute();
  return { ...model, active: true, previous: false };
}

/** Goes back to the version that was active before. Done often enough, it ends at no model. */
export async function rollBackVersion(
  db: Db,
  study: string,
  kind: VersionedKind,
  change: Change,
): Promise<ModelVersion | undefined> {
  const versions = await versionsOf(db, study, kind);
  const [current, model] = [versions.find(({ active }) => active), versions.find(({ previous }) => previous)];
  if (!current && !model)
    throw new UnlitError('bad-input', `There is no ${kind} model to roll back.`, 'Activate one first.');
  await record(db, study, kind, `roll back from ${nameOf(kind, current)} to ${nameOf(kind, model)}`, change);
  await setActive(db, study, kind, model?.id);
  if (current)
    await db.updateTable('model_versions').set({ turn: null }).where('model', '=', current.id).execute();
  return model && { ...model, active: true, previous: false };
}
