import { CLASSIC_LEARNERS, type SparseLearner } from '../../learners/sparse/classifier.ts';
import { fitSparseLogistic } from '../../learners/sparse/logistic.ts';
import type { SetName } from './features/sets.ts';

export type LearnerName = keyof typeof CLASSIC_LEARNERS;
export const LEARNERS = Object.keys(CLASSIC_LEARNERS) as LearnerName[];

/** The paper's five models, then each of its new feature sets alone. */
const PAPER_FEATURES = {
  1: ['unigrams'],
  2: ['doc2vec'],
  3: ['unigrams', 'domain'],
  4: ['unigrams', 'domain', 'author'],
  5: ['unigrams', 'domain', 'author', 'thread', 'neighbours'],
  domain: ['domain'],
  author: ['author'],
  thread: ['thread', 'neighbours'],
} satisfies Record<string, SetName[]>;

export const COLUMNS = Object.keys(PAPER_FEATURES);
/** The model that the paper ran over its whole community. */
export const PAPER_BEST = 'boosted-stumps-5';

/** One learner on some feature sets. */
export interface Recipe {
  sets: SetName[];
  learn: SparseLearner;
  /** Its outputs can be far too sure, so calibration first draws them in. */
  isClassic: boolean;
}

const RIDGE = 0.25;

export const RECIPES: Record<string, Recipe> = {
  linear: {
    sets: ['grams', 'cues', 'circumstances'],
    learn: (rows, labels) => ({ kind: 'linear', ...fitSparseLogistic(rows, labels, { ridge: RIDGE }) }),
    isClassic: false,
  },
  ...Object.fromEntries(
    LEARNERS.flatMap((learner) =>
      Object.entries(PAPER_FEATURES).map(([column, sets]) => [
        `${learner}-${column}`,
        { sets, learn: CLASSIC_LEARNERS[learner], isClassic: true },
      ]),
    ),
  ),
};

export const ENCODER = 'encoder-alone';
export const MODELS = [...Object.keys(RECIPES), 'encoder', ENCODER];

/** The recipes, and perhaps the encoder, whose log-odds a model averages. */
export function membersOf(model: string): string[] {
  return model === 'encoder' ? [ENCODER, 'linear'] : [model];
}

/** A learner's name alone means model 5 or, for the paper's `tables`, its whole row. */
export function expand(names: readonly string[], tables: boolean): string[] {
  const columns = tables ? ['5', ...COLUMNS] : ['5'];
  const expanded = names.flatMap((name) =>
    MODELS.includes(name) ? name : columns.map((column) => `${name}-${column}`),
  );
  return [...new Set(expanded)];
}
