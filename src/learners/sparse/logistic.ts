import type { Numbers } from '../../core/numbers.ts';
import { minimise, type Objective } from '../lbfgs.ts';
import type { Linear } from '../logistic.ts';
import { dot } from '../matrix.ts';
import { addRow, rowDot, type SparseRows } from './rows.ts';

/** On the slope of the mean loss. */
const TOLERANCE = 1e-5;

export function sparseLinearScores({ weights, intercept }: Linear, rows: SparseRows): Float64Array {
  const dense = Float64Array.from(weights);
  return new Float64Array(rows.count).map((_, row) => intercept + rowDot(rows, row, dense));
}

/** Each column's mean, and the inverse of its deviation, which is 0 for a constant. */
function moments({ count, columns, indices, values }: SparseRows): [Float64Array, Float64Array] {
  const [means, squares] = [new Float64Array(columns), new Float64Array(columns)];
  for (let at = 0; at < indices.length; at++) {
    means[indices[at]] += values[at] / count;
    squares[indices[at]] += values[at] ** 2 / count;
  }
  const inverse = (square: number, column: number): number => {
    const variance = square - means[column] ** 2;
    return variance > 1e-10 * square ? variance ** -0.5 : 0;
  };
  return [means, squares.map(inverse)];
}

/**
 * Minimises the summed log loss plus `ridge`/2 times the squared weights; with `standardise`, the
 * weights of columns scaled to unit variance. Columns are centred only in effect, so rows stay sparse.
 */
export function fitSparseLogistic(
  rows: SparseRows,
  labels: Numbers,
  { ridge, standardise = false }: { ridge: number; standardise?: boolean },
): Linear {
  const { count, columns } = rows;
  const [means, inverses] = moments(rows);
  const scales = standardise ? inverses : inverses.map(Math.sign);
  const weights = new Float64Array(columns);
  const unpack = (point: Float64Array): number => {
    for (let j = 0; j < columns; j++) weights[j] = point[j] * scales[j];
    return point[columns] - dot(weights, means);
  };
  const objective: Objective = (point, gradient) => {
    const intercept = unpack(point);
    gradient.fill(0);
    let loss = 0;
    let residuals = 0;
    for (let row = 0; row < count; row++) {
      const logOdds = intercept + rowDot(rows, row, weights);
      const odds = Math.exp(-Math.abs(logOdds));
      const residual = (logOdds > 0 ? 1 : odds) / (1 + odds) - labels[row];
      loss += Math.max(logOdds, 0) + Math.log1p(odds) - labels[row] * logOdds;
      residuals += residual;
      addRow(rows, row, residual, gradient);
    }
    for (let j = 0; j < columns; j++) {
      gradient[j] = (gradient[j] - residuals * means[j]) * scales[j] + ridge * point[j];
      loss += (ridge / 2) * point[j] * point[j];
    }
    gradient[columns] = residuals;
    return loss;
  };
  const intercept = unpack(minimise(objective, columns + 1, TOLERANCE * count));
  return { weights: Array.from(weights), intercept };
}
