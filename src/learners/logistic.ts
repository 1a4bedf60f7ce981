import { logit, type Numbers, sum } from '../core/numbers.ts';
import { addScaled, dot, solvePositive } from './matrix.ts';

export interface Linear {
  weights: number[];
  intercept: number;
}

const MAX_STEPS = 100;
const TOLERANCE = 1e-9;

function addFour(into: Float64Array, [p, q, r, s]: number[], [a, b, c, d]: Numbers[]): void {
  for (let i = 0; i < into.length; i++) into[i] = into[i] + p * a[i] + q * b[i] + r * c[i] + s * d[i];
}

export function linearScores({ weights, intercept }: Linear, columns: readonly Numbers[]): Float64Array {
  const scores = new Float64Array(columns[0].length).fill(intercept);
  let j = 0;
  // Four columns at a time take a quarter of the writing.
  for (; j + 4 <= weights.length; j += 4) addFour(scores, weights.slice(j, j + 4), columns.slice(j, j + 4));
  for (; j < weights.length; j++) addScaled(scores, weights[j], columns[j]);
  return scores;
}

/** The summed log loss. It also writes each row's first and second derivative. */
function lossOf(
  scores: Float64Array,
  labels: Float64Array,
  residuals: Float64Array,
  curvatures: Float64Array,
): number {
  let loss = 0;
  for (let i = 0; i < scores.length; i++) {
    const odds = Math.exp(-Math.abs(scores[i]));
    const lesser = odds / (1 + odds);
    loss += Math.max(scores[i], 0) + Math.log1p(odds) - labels[i] * scores[i];
    residuals[i] = (scores[i] > 0 ? 1 - lesser : lesser) - labels[i];
    curvatures[i] = lesser * (1 - lesser);
  }
  return loss;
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
  const offsets = prior ? new Float64Array(prior.offsets) : new Float64Array(count);
  const targets = new Float64Array(labels);
  const [residuals, curvatures, weighted] = [0, 1, 2].map(() => new Float64Array(count));
  const lossAt = (at: Float64Array): number =>
    lossOf(
      linearScores({ weights: [...at, 1], intercept: 0 }, [...all, offsets]),
      targets,
      residuals,
      curvatures,
    ) + sum(at.map((weight, j) => (penalty[j] * weight ** 2) / 2));

  let point = new Float64Array(all.length);
  if (!prior) point[columns.length] = logit((sum(labels) + 0.5) / (count + 1));
  let loss = lossAt(point);
  for (let steps = 0; steps < MAX_STEPS; steps++) {
    // The last loss worked out was this point's.
    const gradient = point.map((weight, j) => penalty[j] * weight + dot(residuals, all[j]));
    const hessian = all.map((column, j) => {
      for (let i = 0; i < count; i++) weighted[i] = column[i] * curvatures[i];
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
