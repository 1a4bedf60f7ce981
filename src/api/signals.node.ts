import { rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { checkWritable, writeFolder } from '../core/output.node.ts';
import type { RunHooks } from '../core/progress.ts';
import { damagedModel, modelFiles, readModel } from '../signals/model-folder.node.ts';
import { loadSignal, SIGNAL_NAMES, type SignalName, type TypesOf } from '../signals/registry.node.ts';
import type { Scores } from '../signals/signal.node.ts';
import { splitHooks } from './hooks.ts';
import { type WorkerOptions, withWorkers } from './workers.node.ts';

export type EvaluateOptions<Name extends SignalName> = TypesOf<Name>['evaluateOptions'] &
  RunHooks &
  WorkerOptions & { out?: string };
export type TrainOptions<Name extends SignalName> = TypesOf<Name>['trainOptions'] &
  RunHooks &
  WorkerOptions & { out: string };
export type PredictOptions = TypesOf<SignalName>['predictOptions'] & RunHooks;

/** What `predict` returns. `signal` tells which kind of row it holds. */
export type Prediction = {
  [Name in SignalName]: { signal: Name } & Scores<TypesOf<Name>['score']> & TypesOf<Name>['totals'];
}[SignalName];

/** Beside the output, not in it, so that an unfinished run leaves nothing there. */
function checkpointsFor(out: string | undefined): string | undefined {
  return out && `${resolve(out)}.unlit-checkpoints`;
}

async function removeCheckpoints(out: string | undefined, settings: { fineTune?: unknown }): Promise<void> {
  const folder = checkpointsFor(out);
  // A quick run to the same folder must not cost an interrupted long one its progress.
  if (folder && settings.fineTune) await rm(folder, { recursive: true, force: true });
}

/** Cross-validates. With `out`, it also writes `report.html`, `metrics.json` and `predictions.csv` there. */
export async function evaluate<Name extends SignalName>(
  name: Name,
  study: string,
  options?: EvaluateOptions<Name>,
): Promise<TypesOf<Name>['metrics']> {
  const signal = await loadSignal(name);
  const [hooks, { out, database, objects, elsewhere: given, ...settings }] = splitHooks<
    RunHooks & WorkerOptions & { out?: string }
  >(options ?? {});
  if (out !== undefined) await checkWritable(out);
  const { metrics, files } = await withWorkers({ database, objects }, (elsewhere = given) =>
    signal.evaluate(study, settings, { ...hooks, elsewhere, checkpoints: checkpointsFor(out) }),
  );
  if (out !== undefined)
    await writeFolder(
      out,
      { ...files, 'metrics.json': `${JSON.stringify(metrics, null, 2)}\n` },
      hooks.signal,
    );
  await removeCheckpoints(out, settings as object);
  return metrics;
}

/** Fits on the whole study, writes a model folder to `out`, and returns its `model.json`. */
export async function train<Name extends SignalName>(
  name: Name,
  study: string,
  options: TrainOptions<Name>,
): Promise<TypesOf<Name>['card']> {
  const signal = await loadSignal(name);
  const [hooks, { out, database, objects, elsewhere: given, ...settings }] = splitHooks<
    RunHooks & WorkerOptions & { out: string }
  >(options);
  await checkWritable(out);
  const { card, graphs } = await withWorkers({ database, objects }, (elsewhere = given) =>
    signal.train(study, settings, { ...hooks, elsewhere, checkpoints: checkpointsFor(out) }),
  );
  await writeFolder(out, modelFiles(card, graphs), hooks.signal);
  await removeCheckpoints(out, settings as object);
  return card;
}

/** Scores a study, or a bare table, with a model folder. It needs no labels. */
export async function predict(
  model: string,
  input: string,
  options: PredictOptions = {},
): Promise<Prediction> {
  const saved = await readModel(model);
  const name = SIGNAL_NAMES.find((known) => known === saved.card.signal);
  if (!name) throw damagedModel(saved.file, 'this Unlit does not know its signal');
  const [hooks, settings] = splitHooks(options);
  for (const notice of saved.card.notices) hooks.onNote?.(notice);
  const signal = await loadSignal(name);
  return { signal: name, ...(await signal.predict(saved, input, settings, hooks)) } as Prediction;
}
