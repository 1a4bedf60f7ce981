import { z } from 'zod';
import { quote, UnlitError } from '../../core/errors.ts';
import { parseOptions } from '../../core/options.ts';
import type { RunHooks } from '../../core/progress.ts';
import { anyOf } from '../../core/text.ts';
import { activateVersion, rollBackVersion } from '../../store/model-activation.node.ts';
import { deleteVersion } from '../../store/model-deletion.node.ts';
import { type ModelVersion, versionsOf } from '../../store/model-versions.node.ts';
import { dataOptions } from '../../store/options.ts';
import { MODEL_KINDS, type VersionedKind } from '../../store/schema/training.ts';
import { COMMAND_LINE } from '../../store/staff.node.ts';
import { splitHooks } from '../hooks.ts';
import { changeStudy, clockOption, inStudy } from './in-study.node.ts';
import { readCandidate, registerCandidate } from './model-intake.node.ts';

export const deedOptions = dataOptions.extend({
  /** The name in the register and the audit log. */
  actor: z.string().min(1).default(COMMAND_LINE),
  /** The clock, for simulations. */
  now: clockOption,
});
export const changeOptions = deedOptions.extend({
  /** Why, once the trial is frozen. */
  amendment: z.string().optional(),
});
const registerOptions = deedOptions.extend({
  /** The folder that `evaluate` wrote for the same model. */
  report: z.string().min(1).optional(),
});
const activateOptions = changeOptions.extend({
  /** Accepts a risk or posts model that did not beat its baselines, or has no evaluation. */
  unproven: z.boolean().default(false),
});

export type ListModelsOptions = z.input<typeof dataOptions>;
export type RegisterOptions = z.input<typeof registerOptions> & RunHooks;
export type ActivateOptions = z.input<typeof activateOptions>;
export type DeleteModelOptions = z.input<typeof deedOptions>;
export type RollBackOptions = z.input<typeof changeOptions>;

export function kindNamed(name: string): VersionedKind {
  const kind = MODEL_KINDS.find((known) => known === String(name).toLowerCase());
  if (kind) return kind;
  throw new UnlitError(
    'usage',
    `${quote(String(name))} is not a kind of model.`,
    `Use ${anyOf(MODEL_KINDS)}.`,
  );
}

/** Every version of a study's models, by kind and newest first. */
export async function listModels(options: ListModelsOptions = {}): Promise<ModelVersion[]> {
  return inStudy(parseOptions(dataOptions, options), ({ db }, study) => versionsOf(db, study));
}

/** Copies a model folder, and its evaluation, into the register as the next version. It is not yet used. */
export async function registerModel(model: string, options: RegisterOptions = {}): Promise<ModelVersion> {
  const [hooks, given] = splitHooks(options);
  const { report, actor, now, ...where } = parseOptions(registerOptions, given);
  const candidate = await readCandidate(model, report, hooks);
  return inStudy(where, (store, study) => registerCandidate(store, study, candidate, { actor, now: now() }));
}

/** Puts a version into use. Version 0 is no model, which for risk means the day-one rule. */
export async function activateModel(
  name: VersionedKind,
  version: number,
  options: ActivateOptions = {},
): Promise<ModelVersion | undefined> {
  const kind = kindNamed(name);
  const { actor, amendment, unproven, now, ...where } = parseOptions(activateOptions, options);
  return changeStudy(where, (db, study) =>
    activateVersion(db, study, kind, version, { actor, amendment, unproven, now: now() }),
  );
}

/** Goes back to the version that was active before, and gives it, or nothing if there was none. */
export async function rollBackModel(
  name: VersionedKind,
  options: RollBackOptions = {},
): Promise<ModelVersion | undefined> {
  const kind = kindNamed(name);
  const { actor, amendment, now, ...where } = parseOptions(changeOptions, options);
  return changeStudy(where, (db, study) =>
    rollBackVersion(db, study, kind, { actor, amendment, now: now() }),
  );
}

/** Removes a version that is not in use, with its files and its evaluation, for good. */
export async function deleteModel(
  name: VersionedKind,
  version: number,
  options: DeleteModelOptions = {},
): Promise<void> {
  const kind = kindNamed(name);
  const { actor, now, ...where } = parseOptions(deedOptions, options);
  return inStudy(where, (store, study) => deleteVersion(store, study, kind, version, { actor, now: now() }));
}
