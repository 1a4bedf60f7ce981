import { type Interval, intervalOf } from './bootstrap.ts';

/** With fewer people than this, resampling them says too little. */
export const FEWEST_TO_JUDGE = 5;

export interface Estimate {
  value: number;
  resampled: number[];
}

/** A model's AUC in the two ways that differences between folds or people cannot inflate. */
export interface Within {
  withinFolds: Estimate;
  withinPeople: Estimate;
}

export interface Gain {
  difference: number;
  interval: Interval;
}

export interface Comparison {
  model: string;
  baseline: string;
  withinFolds: Gain;
  withinPeople: Gain;
  /** `beats` needs both intervals wholly above zero, and `mixed` one of them. */
  outcome: 'beats' | 'mixed' | 'does-not-beat' | 'too-few-people';
}

/** A baseline that fell below chance counts as chance: its bad luck is no merit of the model. */
function gain(of: Estimate, over: Estimate, people: number): Gain {
  return {
    difference: of.value - Math.max(0.5, over.value),
    interval: intervalOf(
      of.resampled.map((value, i) => value - Math.max(0.5, over.resampled[i])),
      people,
      -1,
    ),
  };
}

/**
 * `people` counts those who have rows of both classes. Where most have a single row, `everyone` counts
 * them all, and stands for the comparison within folds, which then may have to decide alone.
 */
export function compare(
  model: Within & { name: string },
  baseline: Within & { name: string },
  people: number,
  everyone = people,
): Comparison {
  const withinFolds = gain(model.withinFolds, baseline.withinFolds, everyone);
  const withinPeople = gain(model.withinPeople, baseline.withinPeople, people);
  const tests = [withinFolds, people < FEWEST_TO_JUDGE ? withinFolds : withinPeople];
  const wins = tests.filter(({ interval }) => interval[0] > 0).length;
  const outcome =
    everyone < FEWEST_TO_JUDGE ? 'too-few-people' : (['does-not-beat', 'mixed', 'beats'] as const)[wins];
  return { model: model.name, baseline: baseline.name, withinFolds, withinPeople, outcome };
}
