import { UnlitError } from '../../core/errors.ts';
import { range } from '../../core/numbers.ts';
import { deriveSeed, Random } from '../../core/random.ts';
import { counted } from '../../core/text.ts';
import type { Predictions } from '../../evaluation/cross-validate.ts';
import { countDistinct, type Examples, tally } from '../../evaluation/examples.ts';
import { type Fold, groupedFolds, randomFolds } from '../../evaluation/splits.ts';
import { baselineRisks } from './baselines.ts';
import { blended, type Chances, chancesFrom } from './chances.ts';
import type { Dataset } from './dataset.node.ts';
import { type FittedModel, fitModels, type Job, UNCALIBRATED } from './fit.node.ts';
import { RECIPES } from './models.ts';
import type { Split } from './options.ts';

/** Log-odds that are as good as certain. */
const SURE = 30;

export function foldsFor(
  { rows, group, positive, study }: Dataset,
  split: Split,
  count: number,
  seed: number,
): Fold[] {
  const units = split === 'random' ? rows.length : countDistinct(group, rows);
  if (units < count) {
    const problem = `There are ${counted(units, split === 'random' ? 'post' : split)} with labels, too few for ${count} folds.`;
    throw new UnlitError('not-enough-data', problem, 'Lower --folds.', {
      file: study.files.tables.posts ?? study.path,
    });
  }
  const random = new Random(seed, 'folds');
  return split === 'random'
    ? randomFolds(rows, positive, count, random)
    : groupedFolds(rows, group, positive, count, random);
}

export function examplesOf({ community, group, positive }: Dataset): Examples {
  const time = Float64Array.from(community.time);
  return { person: group, personDay: group, time, label: positive, event: range(time.length) };
}

function chancesOf(model: string, { members, calibration }: FittedModel, { calibrate }: Job): Chances {
  const scores = members.map(({ target }) => target);
  if (calibrate || !RECIPES[model]?.isClassic) return chancesFrom(blended(model, scores), calibration);
  // Weka's SVM, which the paper used, says only yes or no.
  const raw = model.startsWith('svm')
    ? scores[0][0].map((margin) => (margin > 0 ? SURE : -SURE))
    : scores[0][0];
  return chancesFrom([raw], [UNCALIBRATED]);
}

/** Every model's and baseline's out-of-fold chance of the positive class, and all three of the first model. */
export async function crossValidate(
  models: readonly string[],
  folds: readonly Fold[],
  job: Job,
): Promise<{ predictions: Predictions; chances: Chances }> {
  const { community, rows, positive } = job.dataset;
  const fold = new Int32Array(positive.length).fill(-1);
  const blank = (): Float64Array => new Float64Array(positive.length).fill(Number.NaN);
  const all = models.map((_, index) => (index === 0 ? [blank(), blank(), blank()] : [blank()]));
  await Promise.all(
    folds.map(async ({ train, test }, index) => {
      const fitted = await fitModels(models, train, test, {
        ...job,
        seed: deriveSeed(job.seed, 'fold', index),
      });
      for (const row of test) fold[row] = index;
      models.forEach((model, place) => {
        const chances = chancesOf(model, fitted[place], job);
        for (const [status, into] of all[place].entries())
          for (const [i, row] of test.entries()) into[row] = chances[status][i];
      });
    }),
  );
  const risks = [
    ...models.map((model, place) => [model, all[place][0]] as const),
    ...baselineRisks(community, rows, positive, folds),
  ];
  const examples = examplesOf(job.dataset);
  const predictions = {
    fold,
    training: folds.map(({ train }) => tally(examples, train)),
    models: new Map(risks.map(([name, risk]) => [name, { risk, thresholds: folds.map(() => 0.5) }])),
  };
  return { predictions, chances: all[0] as Chances };
}
