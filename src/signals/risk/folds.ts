import { UnlitError } from '../../core/errors.ts';
import type { Rows } from '../../core/numbers.ts';
import { Random } from '../../core/random.ts';
import { countedPeople } from '../../core/text.ts';
import { thresholdForBudget } from '../../evaluation/calibration.ts';
import { whyUntrainable } from '../../evaluation/cross-validate.ts';
import { countDistinct, type Examples } from '../../evaluation/examples.ts';
import { type Fold, groupedFolds } from '../../evaluation/splits.ts';

/** Groups of participants' ids. */
export interface Plan {
  /** Those whom no base model of this plan may see. */
  hidden: string[];
  /** Everyone else. Each group is scored by a model of the other groups. */
  groups: string[][];
}

const MOST_BLOCKS = 5;
/** More training rows than this change no weight that matters, and would fill the memory. */
const MOST_ROWS = 200_000;

export function foldsByPerson(
  examples: Examples,
  rows: Rows,
  count: number,
  seed: number,
  file: string,
): Fold[] {
  const people = countDistinct(examples.person, rows);
  if (people < Math.max(2, count))
    throw new UnlitError(
      'not-enough-data',
      `Too few people: ${Math.max(2, count)} folds need as many, and the points come from ${countedPeople(people)}.`,
      people >= 2 ? `Use --folds ${people} or fewer.` : 'Add people.',
      { file },
    );
  const folds = groupedFolds(rows, examples.person, examples.label, count, new Random(seed, 'folds'));
  const obstacle = folds.map(({ train }) => whyUntrainable(examples, train, { innerFolds: 0 })).find(Boolean);
  if (!obstacle) return folds;
  throw new UnlitError(
    'not-enough-data',
    `Too few people: training would have ${obstacle}.`,
    'A test on new people needs at least 2 who smoked. Add people.',
    { file },
  );
}

function dealt<Item>(items: readonly Item[], hands: number): Item[][] {
  return Array.from({ length: hands }, (_, hand) => items.filter((__, index) => index % hands === hand));
}

/**
 * Fold `i`, whose test people are `tested[i]`, uses plan `i % plans.length`. Folds share a plan, which
 * hides the test people of them all, so that leaving one out of a hundred takes no more base models than
 * five folds do.
 */
export function plansFor(tested: readonly string[][]): Plan[] {
  const blocks = dealt(tested, Math.min(MOST_BLOCKS, tested.length)).map((folds) => folds.flat());
  return blocks.map((hidden) => {
    const others = blocks.filter((block) => block !== hidden);
    return { hidden, groups: others.length > 1 ? others : dealt(others[0], 3) };
  });
}

export function atMostEnough(train: Rows, seed: number): Rows {
  const random = new Random(seed, 'rows');
  return train.length <= MOST_ROWS ? train : train.filter(() => random.chance(MOST_ROWS / train.length));
}

/** The threshold at which the training rows' `risks` give that many alerts a day. They may be a sample of `train`. */
export function thresholdOf(
  examples: Examples,
  train: Rows,
  risks: Float64Array,
  alertsPerDay: number,
): number {
  const standsFor = new Float64Array(risks.length).fill(train.length / risks.length);
  return thresholdForBudget(risks, standsFor, alertsPerDay * countDistinct(examples.personDay, train));
}
