import { UnlitError } from '../core/errors.ts';
import type { Rows } from '../core/numbers.ts';
import { deriveSeed } from '../core/random.ts';
import { countedPeople } from '../core/text.ts';
import { countDistinct, type Examples, positivesOf, type Tally, tally } from './examples.ts';
import { type Fitting, fitModels, type Model, type Recipe } from './fitting.ts';
import type { Fold } from './splits.ts';

/** Out-of-fold risks. Each array has one entry for every example, tested or not. */
export interface Predictions {
  /** The fold that tested the row, or -1. */
  fold: Int32Array;
  training: Tally[];
  models: Map<string, { risk: Float64Array; thresholds: number[] }>;
}

/** Why a model cannot be fitted to these rows, if it cannot. */
export function whyUntrainable(
  examples: Examples,
  train: Rows,
  recipe: Pick<Recipe, 'innerFolds'>,
): string | undefined {
  const positives = positivesOf(examples, train);
  if (positives.length === 0) return 'no event to learn from';
  if (positives.length === train.length) return 'no time without an event to learn from';
  const people = countDistinct(examples.person, positives);
  if (recipe.innerFolds > 0 && people < 2) return `events of only ${countedPeople(people)}`;
  return undefined;
}

export function requireTrainable(examples: Examples, train: Rows, recipe: Recipe, file: string): void {
  const reason = whyUntrainable(examples, train, recipe);
  if (!reason) return;
  throw new UnlitError(
    'not-enough-data',
    `Too few people: training would have ${reason}.`,
    'Calibration needs events of 2 people in training, and a test on new people needs a third. Add people, or raise --folds.',
    { file },
  );
}

export async function crossValidate(
  models: readonly Model[],
  folds: readonly Fold[],
  fitting: Fitting,
): Promise<Predictions> {
  const count = fitting.examples.label.length;
  const fitted = await Promise.all(
    folds.map(({ train, test }, index) =>
      fitModels(models, train, test, { ...fitting, seed: deriveSeed(fitting.seed, 'fold', index) }),
    ),
  );
  const fold = new Int32Array(count).fill(-1);
  folds.forEach(({ test }, index) => {
    for (const row of test) fold[row] = index;
  });
  const gather = (model: number): { risk: Float64Array; thresholds: number[] } => {
    const risk = new Float64Array(count).fill(Number.NaN);
    folds.forEach(({ test }, index) => {
      for (let i = 0; i < test.length; i++) risk[test[i]] = fitted[index][model].risk[i];
    });
    return { risk, thresholds: fitted.map((results) => results[model].threshold) };
  };
  return {
    fold,
    training: folds.map(({ train }) => tally(fitting.examples, train)),
    models: new Map(models.map(({ name }, model) => [name, gather(model)])),
  };
}
