import { normalBetween } from '../../core/distributions.ts';
import { type Numbers, sum } from '../../core/numbers.ts';
import { type SparseRows, sortedColumns } from './rows.ts';

/** For each column: the step between its values, then a mean and a deviation for each class. */
export interface Bayes {
  prior: number;
  columns: number[];
}

const WIDTH = 5;
const LEAST_LIKELIHOOD = 1e-75;

/** Halves go to the even multiple, so that rounding moves no mean. */
function rounded(value: number, step: number): number {
  const steps = Math.round(value / step);
  return step * (steps - value / step === 0.5 ? steps - (steps & 1) : steps);
}

/** The mean gap between a column's distinct values; any step will do for a constant. */
function stepOf(values: Float64Array, from: number, to: number, hasZero: boolean): number {
  let distinct = Number(hasZero);
  for (let at = from; at < to; at++) if (at === from || values[at] !== values[at - 1]) distinct++;
  if (distinct < 2) return 1;
  const [low, high] = [values[from], values[to - 1]];
  return (hasZero ? Math.max(high, 0) - Math.min(low, 0) : high - low) / (distinct - 1);
}

/**
 * Naive Bayes with a normal distribution for each column and class (John and Langley, 1995). A value
 * stands for an interval one step wide, so that a word unseen in a class is unlikely, not impossible.
 */
export function fitBayes(rows: SparseRows, labels: Numbers): Bayes {
  const { starts, indices, values } = sortedColumns(rows);
  const sizes = [rows.count - sum(labels), sum(labels)];
  const columns: number[] = [];
  const moments = new Float64Array(4);
  for (let column = 0; column < rows.columns; column++) {
    const [from, to] = [starts[column], starts[column + 1]];
    const step = stepOf(values, from, to, to - from < rows.count);
    moments.fill(0);
    for (let at = from; at < to; at++) {
      const value = rounded(values[at], step);
      moments[labels[indices[at]]] += value;
      moments[2 + labels[indices[at]]] += value * value;
    }
    columns.push(step);
    for (let label = 0; label < 2; label++) {
      const mean = moments[label] / sizes[label];
      const variance = Math.max(0, moments[2 + label] / sizes[label] - mean * mean);
      columns.push(mean, Math.max(step / 6, Math.sqrt(variance)));
    }
  }
  return { prior: Math.log((sizes[1] + 1) / (sizes[0] + 1)), columns };
}

export function bayesLogOdds({ prior, columns }: Bayes, rows: SparseRows): Float64Array {
  const likelihood = (value: number, step: number, at: number): number => {
    const [centre, half] = [(value - columns[at]) / columns[at + 1], step / 2 / columns[at + 1]];
    return Math.max(LEAST_LIKELIHOOD, normalBetween(centre - half, centre + half));
  };
  const evidence = (column: number, value: number): number => {
    const at = column * WIDTH;
    const seen = rounded(value, columns[at]);
    return Math.log(likelihood(seen, columns[at], at + 3) / likelihood(seen, columns[at], at + 1));
  };
  const ifZero = new Float64Array(rows.columns).map((_, column) => evidence(column, 0));
  const logOdds = new Float64Array(rows.count).fill(prior + sum(ifZero));
  for (let row = 0; row < rows.count; row++) {
    for (let at = rows.starts[row]; at < rows.starts[row + 1]; at++)
      logOdds[row] += evidence(rows.indices[at], rows.values[at]) - ifZero[rows.indices[at]];
  }
  return logOdds;
}
