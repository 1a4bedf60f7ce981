import { clamp, logit, mean, type Numbers, sigmoid } from '../core/numbers.ts';
import { fitLogistic, type Linear, linearScores } from '../learners/logistic.ts';

const RIDGE = 1;
/** Even a useless model keeps its own order of rows, so that its AUC stays its own. */
const LEAST_WEIGHT = 0.01;
/** No risk is ever exactly 0 or 1. */
const MOST_LOG_ODDS = 30;

export function riskFrom(logOdds: number): number {
  return sigmoid(clamp(logOdds, -MOST_LOG_ODDS, MOST_LOG_ODDS));
}

export function calibrated(calibration: Linear, logOdds: readonly Numbers[]): Float64Array {
  const risks = linearScores(calibration, logOdds);
  for (let i = 0; i < risks.length; i++) risks[i] = riskFrom(risks[i]);
  return risks;
}

/**
 * Platt scaling of one model's held-out log-odds, or a stack of several. No weight is negative: a
 * model that points the wrong way on held-out people is dropped, not turned round.
 */
export function fitCalibration(logOdds: readonly Numbers[], labels: Numbers): Linear {
  let kept = [...logOdds.keys()];
  while (kept.length > 0) {
    const { weights, intercept } = fitLogistic(
      kept.map((index) => logOdds[index]),
      labels,
      RIDGE,
    );
    const lowest = Math.min(...weights);
    if (lowest >= LEAST_WEIGHT / logOdds.length) {
      return { weights: logOdds.map((_, index) => weights[kept.indexOf(index)] ?? 0), intercept };
    }
    kept = kept.toSpliced(weights.indexOf(lowest), 1);
  }
  const weights = logOdds.map(() => LEAST_WEIGHT / logOdds.length);
  const scores = linearScores({ weights, intercept: 0 }, logOdds);

  return { weights, intercept: fitLogistic([], labels, RIDGE).intercept - mean(scores) };
}

/** Fitted to risks on test data, a perfect model has slope 1; below 1 it is overconfident. */
export function calibrationSlope(probabilities: Float64Array, labels: Numbers): number {
  return fitLogistic([probabilities.map(logit)], labels, 1e-6).weights[0];
}

/**
 * The lowest threshold that no more than `alerts` rows reach. A row stands for `weights[i]` rows,
 * as after sampling.
 */
export function thresholdForBudget(probabilities: Float64Array, weights: Numbers, alerts: number): number {
  const sorted = probabilities.toSorted();
  const spentFrom = (threshold: number): number => {
    let spent = 0;
    for (let i = 0; i < probabilities.length; i++)
      spent += weights[i] * Number(probabilities[i] >= threshold);
    return spent;
  };
  let [refused, allowed] = [-1, sorted.length];
  while (allowed - refused > 1) {
    const middle = (refused + allowed) >> 1;
    if (spentFrom(sorted[middle]) > alerts) refused = middle;
    else allowed = middle;
  }
  // Halfway between two scores, so that rows tied with the last one refused stay below it.
  return refused < 0 ? 0 : (sorted[refused] + (sorted[allowed] ?? 1)) / 2;
}
