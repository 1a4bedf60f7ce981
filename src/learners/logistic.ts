import { logit, type Numbers, sigmoid, sum } from '../core/numbers.ts';
import { dot, solvePositive } from './matrix.ts';

export interface Linear {
  weights: number[];
  intercept: number;
}

const MAX_STEPS = 100;
const TOLERANCE = 1e-9;

export function linearScores({ weights, intercept }: Linear, columns: readonly Numbers[]): Float64Array {
  const scores = new Float64Array(columns[0].length).fill(intercept);
  for (let j = 0; j < weights.length; j++) {
    const [weight, column] = [weights[j], columns[j]];
    for (let i = 0; i < scores.length; i++) scores[i] += weight * column[i];
  }
  return scores;
}

/**
 * Logistic regression on a few columns, by Newton's method. It minimises the summed log loss plus
 * `ridge`/2 times the squared weights. The intercept is free, unless the fit corrects the log-odds of
 * another model, `offsets`; it then has a ridge of its own.
 */
export function fitLogistic(
  columns: readonly Numbers[],
  labels: Numbers,
  ridge: number,
  prior?: { offsets: Numbers; interceptRidge: number },
): Linear {
  const count = labels.length;
  const all = [...columns.map((column) => new Float64Array(column)), new Float64Array(count).fill(1)];
  const penalty = all.map((_, j) => (j < columns.length ? ridge : (prior?.interceptRidge ?? TOLERANCE)));
  const offsets = prior?.offsets ?? new Float64Array(count);
  const scoresAt = (at: Float64Array): Float64Array =>
    linearScores({ weights: [...at, 1], intercept: 0 }, [...all, offsets]);
  const lossAt = (at: Float64Array): number =>
    sum(scoresAt(at).map((z, i) => Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z))) - labels[i] * z)) +
    sum(at.map((weight, j) => (penalty[j] * weight ** 2) / 2));

  let point = new Float64Array(all.length);
  if (!prior) point[columns.length] = logit((sum(labels) + 0.5) / (count + 1));
  let loss = lossAt(point);
  for (let steps = 0; steps < MAX_STEPS; steps++) {
    const fitted = scoresAt(point).map(sigmoid);
    const residuals = fitted.map((probability, i) => probability - labels[i]);
    const gradient = point.map((weight, j) => penalty[j] * weight + dot(residuals, all[j]));
    const hessian = all.map((column, j) => {
      const weighted = column.map((value, i) => value * fitted[i] * (1 - fitted[i]));
      return point.map((_, k) => (k > j ? 0 : dot(weighted, all[k]) + (j === k ? penalty[j] : 0)));
    });
    const direction = solvePositive(hessian, gradient);
    const before = loss;
    // A full step can overshoot when the classes are nearly separable.
    for (let length = 1; length > TOLERANCE && loss === before; length /= 2) {
      const next = point.map((weight, j) => weight - length * direction[j]);
      const nextLoss = lossAt(next);
      if (nextLoss < loss) [point, loss] = [next, nextLoss];
    }
    if (before - loss <= TOLERANCE * count) break;
  }
  return { weights: [...point.subarray(0, -1)], intercept: point[columns.length] };
}
