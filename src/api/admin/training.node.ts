// From a server's data to a new version: copy, evaluate, train, register.
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { z } from 'zod';
import { UnlitError } from '../../core/errors.ts';
import { parseOptions } from '../../core/options.ts';
import type { RunHooks } from '../../core/progress.ts';
import type { Elsewhere } from '../../signals/crew.node.ts';
import type { SignalName, TypesOf } from '../../signals/registry.node.ts';
import { audit } from '../../store/audit.node.ts';
import type { ModelVersion } from '../../store/model-versions.node.ts';
import type { Stage, VersionedKind } from '../../store/schema/training.ts';
import { newScratch } from '../../store/scratch.node.ts';
import type { Store } from '../../store/store.node.ts';
import type { Db } from '../../store/tables.ts';
import { splitHooks } from '../hooks.ts';
import { inStudy } from './in-study.node.ts';
import { readCandidate, registerCandidate } from './model-intake.node.ts';
import { deedOptions, kindNamed } from './register.node.ts';
import { copyForTraining, erasedIn } from './training-copy.node.ts';
import { checkTraining, forFitting, type Options } from './training-options.ts';

export interface Training {
  study: string;
  kind: VersionedKind;
  /** Those of `evaluate`. */
  options: Options;
  actor: string;
  /** A private folder inside the data folder, which is removed afterwards. */
  work: string;
}

export interface TrainingHooks extends RunHooks {
  now(): number;
  elsewhere?: Elsewhere;
  onStage?(stage: Stage): void;
  /** Runs in the transaction that registers the model, and can undo it. */
  onRegister?(db: Db, version: number): Promise<void>;
}

export type TrainModelOptions<Kind extends SignalName = SignalName> = z.input<typeof deedOptions> &
  TypesOf<Kind>['evaluateOptions'] &
  RunHooks;

/** A job's words outlast its copy and any erasure, so they name neither the copy nor a person. */
function censor(copy: string, ids: readonly string[]): (text: string) => string {
  return (text) =>
    ids.reduce((rest, id) => rest.replaceAll(id, '(a participant)'), text.replaceAll(join(copy, '/'), ''));
}

export async function runTraining(
  store: Store,
  { study, kind, options, actor, work }: Training,
  { now, onStage, onRegister, elsewhere, ...hooks }: TrainingHooks,
): Promise<ModelVersion> {
  const { evaluate, train } = await import('../signals.node.ts');
  const [copy, report, model] = ['study', 'report', 'model'].map((name) => join(work, name));
  let censored = censor(copy, []);
  const said = new Set<string>();
  const onNote = (note: string): void => {
    if (!said.has(note)) hooks.onNote?.(censored(note));
    said.add(note);
  };
  await mkdir(work, { recursive: true, mode: 0o700 });
  try {
    onStage?.('copying');
    await audit(store.db, now(), { actor, action: `train ${kind} model`, study });
    const { ids, erased } = await copyForTraining(store, { study, kind }, copy, { ...hooks, now: now() });
    censored = censor(copy, ids);

    onStage?.('evaluating');
    const shared = { ...hooks, onNote, elsewhere };
    const metrics = await evaluate(kind, copy, { ...options, ...shared, out: report });

    onStage?.('training');
    const leading = options.model === undefined ? {} : { model: metrics.model };
    await train(kind, copy, {
      ...forFitting(kind, options),
      ...leading,
      ...shared,
      out: model,
    } as never);

    const candidate = await readCandidate(model, report, hooks);
    return await registerCandidate(
      store,
      study,
      candidate,
      { actor, now: now() },
      async (db, { id, version }) => {
        // An erasure flags only the models that are in the register by then.
        const erasedSince = (await erasedIn(db, study)) - erased;
        await db.updateTable('models').set({ erased_since: erasedSince }).where('id', '=', id).execute();
        await onRegister?.(db, version);
      },
    );
  } catch (error) {
    if (!(error instanceof UnlitError)) throw error;
    throw new UnlitError(error.code, censored(error.problem), censored(error.remedy));
  } finally {
    await rm(work, { recursive: true, force: true });
  }
}

/**
 * Evaluates and trains on a study's data so far, and registers the result, inactive. It takes the options
 * of `evaluate`. The server may be running.
 */
export async function trainModel<Kind extends SignalName>(
  name: Kind,
  given?: TrainModelOptions<Kind>,
): Promise<ModelVersion> {
  const kind = kindNamed(name);
  const [hooks, rest] = splitHooks<RunHooks & z.input<typeof deedOptions>>(given ?? {});
  const { actor, now, ...where } = parseOptions(deedOptions.strip(), rest);
  const options = Object.fromEntries(Object.entries(rest).filter(([key]) => !(key in deedOptions.shape)));
  checkTraining(kind, options);
  return inStudy(where, async (store, study) =>
    runTraining(store, { study, kind, options, actor, work: await newScratch(store) }, { ...hooks, now }),
  );
}
