import { setImmediate } from 'node:timers/promises';
import { throwIfAborted } from '../../core/errors.ts';
import { take } from '../../core/numbers.ts';
import type { RunHooks } from '../../core/progress.ts';
import type { Predictions } from '../../evaluation/cross-validate.ts';
import { tally } from '../../evaluation/examples.ts';
import type { Fold } from '../../evaluation/splits.ts';
import { byDayOneRule, byMissingness, type Risks } from './baselines.ts';
import type { Term } from './card.ts';
import { atMostEnough, thresholdOf } from './folds.ts';
import { designFor, fuse, isOwnRate, isTimeOfDay, reading, type View } from './fusion.ts';
import { FUSION, type Source, type TrainSettings } from './options.ts';

export const RULE = 'day-one-rule';

export function without(source: Source): string {
  return `without-${source}`;
}

/** By name: the fusion, each source alone, the fusion without each, and two of the baselines. */
function modelsOf(sources: readonly Source[]): [string, (term: Term) => boolean][] {
  const parts = sources.length > 1 ? sources : [];
  return [
    [FUSION, reading(sources)],
    ...parts.map((source): [string, (term: Term) => boolean] => [source, reading([source])]),
    ...parts.map((source): [string, (term: Term) => boolean] => [
      without(source),
      reading(sources.filter((other) => other !== source)),
    ]),
    ['time-of-day', isTimeOfDay],
    ['own-rate', isOwnRate],
  ];
}

/** Fold `i` reads `views[i % views.length]`. */
export async function crossValidate(
  views: readonly View[],
  folds: readonly Fold[],
  sources: readonly Source[],
  { seed, alertsPerDay }: TrainSettings,
  hooks: RunHooks,
): Promise<Predictions> {
  const [{ examples }] = views;
  const count = examples.label.length;
  const predictions: Predictions = {
    fold: new Int32Array(count),
    training: folds.map(({ train }) => tally(examples, train)),
    models: new Map(),
  };
  const rule = byDayOneRule(examples.moments);
  for (const [index, { train, test }] of folds.entries()) {
    const record = (name: string, risks: Risks): void => {
      const own = predictions.models.get(name) ?? { risk: new Float64Array(count), thresholds: [] };
      predictions.models.set(name, own);
      for (let i = 0; i < test.length; i++) own.risk[test[i]] = risks.test[i];
      own.thresholds.push(thresholdOf(examples, train, risks.train, alertsPerDay));
    };
    const view = views[index % views.length];
    const sample = atMostEnough(train, seed);
    const design = designFor(view, sample, test);
    for (const [name, uses] of modelsOf(sources)) {
      await setImmediate();
      throwIfAborted(hooks.signal);
      record(name, fuse(design, uses));
    }
    record('missingness', byMissingness(view, sample, test));
    record(RULE, { train: take(rule, sample), test: take(rule, test) });
    for (const row of test) predictions.fold[row] = index;
    hooks.onProgress?.((index + 1) / folds.length);
  }
  return predictions;
}
