// A support vector machine (Cortes and Vapnik, 1995) with C = 1 and the kernel (x · y)^degree, on
// columns scaled to between 0 and 1.
import { clamp, mean, type Numbers, range } from '../../core/numbers.ts';
import type { Random } from '../../core/random.ts';
import type { Linear } from '../logistic.ts';
import { dot } from '../matrix.ts';
import { addRow, pickRows, RowsBuilder, rowDot, type SparseRows, transposed } from './rows.ts';

interface Scaling {
  origins: number[];
  scales: number[];
}

export interface KernelMachine extends Scaling {
  degree: number;
  /** Transposed. */
  support: SparseRows;
  coefficients: Float64Array;
  intercept: number;
}

/** The sum of the rows, each times its coefficient, in the kernel's space. */
interface Expansion {
  at(row: number): number;
  add(row: number, times: number): void;
}

const COST = 1;
const TOLERANCE = 1e-3;
const MOST_VISITS_PER_ROW = 2000;
const CACHED_CELLS = 3e7;

/** A linear machine is the same from any origin, and is solved sooner from a full column's mean. */
function scalingOf({ count, columns, indices, values }: SparseRows, centre: boolean): Scaling {
  const filled = (value: number): Float64Array => new Float64Array(columns).fill(value);
  const [lows, highs, counts, sums] = [Infinity, -Infinity, 0, 0].map(filled);
  for (let at = 0; at < indices.length; at++) {
    const column = indices[at];
    lows[column] = Math.min(lows[column], values[at]);
    highs[column] = Math.max(highs[column], values[at]);
    counts[column]++;
    sums[column] += values[at];
  }
  const scaling: Scaling = { origins: [], scales: [] };
  for (let column = 0; column < columns; column++) {
    const hasZero = counts[column] < count;
    const low = hasZero ? Math.min(0, lows[column]) : lows[column];
    const high = hasZero ? Math.max(0, highs[column]) : highs[column];
    const middle = counts[column] > count / 2 ? sums[column] / count : 0;
    scaling.origins.push(centre ? middle : low);
    scaling.scales.push(high > low ? 1 / (high - low) : 0);
  }
  return scaling;
}

function scaled(rows: SparseRows, { origins, scales }: Scaling): SparseRows {
  const shifted = range(rows.columns).filter((column) => origins[column] !== 0);
  const cells = new Float64Array(rows.columns);
  const builder = new RowsBuilder();
  for (let row = 0; row < rows.count; row++) {
    for (let at = rows.starts[row]; at < rows.starts[row + 1]; at++) {
      const column = rows.indices[at];
      if (origins[column] === 0) builder.add(column, rows.values[at] * scales[column]);
      else cells[column] = rows.values[at];
    }
    for (const column of shifted) {
      builder.add(column, (cells[column] - origins[column]) * scales[column]);
      cells[column] = 0;
    }
    builder.endRow();
  }
  return builder.finish(rows.columns);
}

/**
 * Coordinate descent on the dual (Hsieh et al., 2008). The intercept is not penalised: it is the
 * multiplier of the constraint that the coefficients sum to zero, in an augmented Lagrangian.
 */
function solve(
  rows: SparseRows,
  labels: Numbers,
  degree: number,
  expansion: Expansion,
  random: Random,
): Pick<KernelMachine, 'coefficients' | 'intercept'> {
  const squares = new Float64Array(rows.count).map((_, row) => {
    const own = rows.values.subarray(rows.starts[row], rows.starts[row + 1]);
    return dot(own, own) ** degree;
  });
  const penalty = mean(squares) / 20 || 1;
  const alphas = new Float64Array(rows.count);
  let active = range(rows.count);
  let [intercept, balance, worstBefore] = [0, 0, Infinity];
  for (let visits = 0; visits < MOST_VISITS_PER_ROW * rows.count; visits += active.length + 1) {
    const wasAll = active.length === rows.count;
    let [worst, kept] = [0, 0];
    for (const row of random.shuffle(active)) {
      const sign = 2 * labels[row] - 1;
      const slope = sign * (expansion.at(row) + intercept + penalty * balance) - 1;
      const held = (alphas[row] === 0 && slope > 0) || (alphas[row] === COST && slope < 0);
      // A row pressed firmly against its bound sits out until the rest have settled.
      if (!held || Math.abs(slope) <= worstBefore) active[kept++] = row;
      if (held) continue;
      worst = Math.max(worst, Math.abs(slope));
      const alpha = clamp(alphas[row] - slope / (squares[row] + penalty), 0, COST);
      const change = sign * (alpha - alphas[row]);
      alphas[row] = alpha;
      balance += change;
      expansion.add(row, change);
    }
    intercept += penalty * balance;
    const settled = Math.max(worst, Math.abs(penalty * balance)) < TOLERANCE;
    if (settled && wasAll) break;
    [active, worstBefore] = settled ? [range(rows.count), Infinity] : [active.subarray(0, kept), worst];
  }
  return { coefficients: alphas.map((alpha, row) => alpha * (2 * labels[row] - 1)), intercept };
}

/** Degree 1, where the machine is a plain weighted sum of the columns. */
export function fitLinearSvm(data: SparseRows, labels: Numbers, random: Random): Linear {
  const { origins, scales } = scalingOf(data, true);
  const rows = scaled(data, { origins, scales });
  const sum = new Float64Array(rows.columns);
  const expansion: Expansion = {
    at: (row) => rowDot(rows, row, sum),
    add: (row, times) => addRow(rows, row, times, sum),
  };
  const { intercept } = solve(rows, labels, 1, expansion, random);
  const weights = scales.map((scale, column) => scale * sum[column]);
  return { weights, intercept: intercept - dot(weights, origins) };
}

/** The kernel between one row and each of the rows that `others` is the transpose of. */
function kernelRow(rows: SparseRows, row: number, others: SparseRows, degree: number): Float64Array {
  const products = new Float64Array(others.columns);
  for (let at = rows.starts[row]; at < rows.starts[row + 1]; at++)
    addRow(others, rows.indices[at], rows.values[at], products);
  for (let i = 0; i < products.length; i++) {
    const product = products[i];
    for (let power = 1; power < degree; power++) products[i] *= product;
  }
  return products;
}

export function fitKernelSvm(
  data: SparseRows,
  labels: Numbers,
  degree: number,
  random: Random,
): KernelMachine {
  const scaling = scalingOf(data, false);
  const rows = scaled(data, scaling);
  const columns = transposed(rows);
  const outputs = new Float64Array(rows.count);
  const cache = new Map<number, Float64Array>();
  const add = (row: number, times: number): void => {
    const kernel = cache.get(row) ?? kernelRow(rows, row, columns, degree);
    if (cache.size * rows.count < CACHED_CELLS) cache.set(row, kernel);
    for (let i = 0; i < outputs.length; i++) outputs[i] += times * kernel[i];
  };
  const { coefficients, intercept } = solve(rows, labels, degree, { at: (row) => outputs[row], add }, random);
  const used = range(rows.count).filter((row) => coefficients[row] !== 0);
  const support = transposed(pickRows(rows, used));
  return { ...scaling, degree, support, coefficients: coefficients.filter(Boolean), intercept };
}

export function kernelMargins(machine: KernelMachine, data: SparseRows): Float64Array {
  const { support, degree, coefficients, intercept } = machine;
  const rows = scaled(data, machine);
  return new Float64Array(rows.count).map(
    (_, row) => intercept + dot(kernelRow(rows, row, support, degree), coefficients),
  );
}
