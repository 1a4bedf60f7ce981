import { setImmediate } from 'node:timers/promises';
import { throwIfAborted } from '../../core/errors.ts';
import { take } from '../../core/numbers.ts';
import type { Predictions } from '../../evaluation/cross-validate.ts';
import { tally } from '../../evaluation/examples.ts';
import type { Fold } from '../../evaluation/splits.ts';
import { type Crew, withCrew } from '../crew.node.ts';
import type { WorkHooks } from '../signal.node.ts';
import { byDayOneRule, type Risks } from './baselines.ts';
import { type FoldRequest, fitFold } from './fold.ts';
import { atMostEnough, thresholdOf } from './folds.ts';
import type { View } from './fusion.ts';
import type { Source, TrainSettings } from './options.ts';
import type { Tasks } from './worker.node.ts';

export const RULE = 'day-one-rule';

/** On one machine they are fitted as they are read, since copying a view to another process costs much memory. */
async function fitFolds(requests: FoldRequest[], hooks: WorkHooks): Promise<Iterable<[string, Risks]>[]> {
  if (!hooks.elsewhere) return requests.map(fitFold);
  return withCrew('#risk-worker', hooks, (crew: Crew<Tasks>) =>
    Promise.all(requests.map((request) => crew.run('fold', request, request.train.length))),
  );
}

/** Fold `i` reads `views[i % views.length]`. */
export async function crossValidate(
  views: readonly View[],
  folds: readonly Fold[],
  sources: readonly Source[],
  { seed, alertsPerDay }: TrainSettings,
  hooks: WorkHooks,
): Promise<Predictions> {
  const [{ examples }] = views;
  const count = examples.label.length;
  const predictions: Predictions = {
    fold: new Int32Array(count),
    training: folds.map(({ train }) => tally(examples, train)),
    models: new Map(),
  };
  const rule = byDayOneRule(examples.moments);
  const requests = folds.map(({ train, test }, index) => ({
    view: views[index % views.length],
    train: atMostEnough(train, seed),
    test,
    sources,
  }));
  const fitted = await fitFolds(requests, hooks);
  for (const [index, { train, test }] of folds.entries()) {
    const record = (name: string, risks: Risks): void => {
      const own = predictions.models.get(name) ?? { risk: new Float64Array(count), thresholds: [] };
      predictions.models.set(name, own);
      for (let i = 0; i < test.length; i++) own.risk[test[i]] = risks.test[i];
      own.thresholds.push(thresholdOf(examples, train, risks.train, alertsPerDay));
    };
    for (const [name, risks] of fitted[index]) {
      record(name, risks);
      await setImmediate();
      throwIfAborted(hooks.signal);
    }
    record(RULE, { train: take(rule, requests[index].train), test: take(rule, test) });
    for (const row of test) predictions.fold[row] = index;
    hooks.onProgress?.((index + 1) / folds.length);
  }
  return predictions;
}
