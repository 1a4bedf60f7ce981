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
  return linearScores(calibration, logOdds).map(riskFrom);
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
  const order = [...probabilities.keys()].sort((a, b) => probabilities[b] - probabilities[a]);
  let spent = 0;
  let higher = 1;
  let current = 1;
  for (const row of order) {
    if (probabilities[row] < current) [higher, current] = [current, probabilities[row]];
    spent += weights[row];
    // Halfway between two scores, so that rows tied with the last one refused stay below it.
    if (spent > alerts) return (higher + current) / 2;
  }
  return 0;
}
