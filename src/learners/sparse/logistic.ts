import { type Numbers, sigmoid, sum } from '../../core/numbers.ts';
import { type Descent, minimise } from '../lbfgs.ts';
import type { Linear } from '../logistic.ts';
import { addScaled, dot } from '../matrix.ts';
import { addRow, rowDot, type SparseRows } from './rows.ts';

/** On the slope of the mean loss. */
const TOLERANCE = 1e-5;
/** A line search ends at this share of the slope that it began with. */
const FLAT_ENOUGH = 0.1;
const MOST_TRIES = 60;

/** Writes each row's log-odds. */
function scoreInto(
  scores: Float64Array,
  rows: SparseRows,
  weights: Float64Array,
  intercept: number,
): Float64Array {
  for (let row = 0; row < scores.length; row++) scores[row] = intercept + rowDot(rows, row, weights);
  return scores;
}

/** A model scores many batches, and copying its weights would take longer than each. */
const denseWeights = new WeakMap<number[], Float64Array>();

export function sparseLinearScores({ weights, intercept }: Linear, rows: SparseRows): Float64Array {
  const dense = denseWeights.get(weights) ?? new Float64Array(weights);
  denseWeights.set(weights, dense);
  return scoreInto(new Float64Array(rows.count), rows, dense, intercept);
}

function addRows(rows: SparseRows, times: Float64Array, into: Float64Array): void {
  for (let row = 0; row < times.length; row++) addRow(rows, row, times[row], into);
}

/** Each column's mean, and the inverse of its deviation, which is 0 for a constant. */
function moments({ count, columns, indices, values }: SparseRows): [Float64Array, Float64Array] {
  const [means, squares] = [new Float64Array(columns), new Float64Array(columns)];
  for (let at = 0; at < indices.length; at++) {
    const share = values[at] / count;
    means[indices[at]] += share;
    squares[indices[at]] += share * values[at];
  }
  const inverse = (square: number, column: number): number => {
    const variance = square - means[column] ** 2;
    return variance > 1e-10 * square ? 1 / Math.sqrt(variance) : 0;
  };
  return [means, squares.map(inverse)];
}

/** The summed log loss plus a ridge, over weights of centred and scaled columns, with the intercept last. */
class Loss implements Descent {
  readonly size: number;
  readonly point: Float64Array;
  readonly weights: Float64Array;
  readonly #logOdds: Float64Array;
  readonly #change: Float64Array;
  readonly #residuals: Float64Array;
  /** The second derivative, as of the last call of `#slopeAt`. */
  #bend = 0;
  readonly #rows: SparseRows;
  readonly #labels: Float64Array;
  readonly #means: Float64Array;
  readonly #scales: Float64Array;
  readonly #ridge: number;

  constructor(rows: SparseRows, labels: Numbers, ridge: number, standardise: boolean) {
    const [means, inverses] = moments(rows);
    this.#rows = rows;
    this.#labels = new Float64Array(labels);
    this.#means = means;
    this.#scales = standardise ? inverses : inverses.map(Math.sign);
    this.#ridge = ridge;
    this.size = rows.columns + 1;
    this.point = new Float64Array(this.size);
    this.weights = new Float64Array(rows.columns);
    this.#logOdds = new Float64Array(rows.count);
    this.#change = new Float64Array(rows.count);
    this.#residuals = this.#labels.map((label) => 0.5 - label);
  }

  /** Sets `weights` for the raw columns, and returns their intercept. */
  unpack(point: Float64Array): number {
    const [weights, scales, means] = [this.weights, this.#scales, this.#means];
    let intercept = point[weights.length];
    for (let j = 0; j < weights.length; j++) {
      weights[j] = point[j] * scales[j];
      intercept -= weights[j] * means[j];
    }
    return intercept;
  }

  slope(into: Float64Array): void {
    const [residuals, scales, means, point] = [this.#residuals, this.#scales, this.#means, this.point];
    const total = sum(residuals);
    into.fill(0);
    addRows(this.#rows, residuals, into);
    for (let j = 0; j < scales.length; j++)
      into[j] = (into[j] - total * means[j]) * scales[j] + this.#ridge * point[j];
    into[scales.length] = total;
  }

  #slopeAt(length: number): number {
    const [logOdds, change, residuals, labels] = [this.#logOdds, this.#change, this.#residuals, this.#labels];
    let slope = 0;
    let bend = 0;
    for (let row = 0; row < logOdds.length; row++) {
      const chance = sigmoid(logOdds[row] + length * change[row]);
      residuals[row] = chance - labels[row];
      slope += residuals[row] * change[row];
      bend += chance * (1 - chance) * change[row] * change[row];
    }
    this.#bend = bend;
    return slope;
  }

  #ridgeAlong(direction: Float64Array): [slope: number, bend: number] {
    const { point } = this;
    let slope = 0;
    let bend = 0;
    for (let j = 0; j < point.length - 1; j++) {
      slope += direction[j] * point[j];
      bend += direction[j] * direction[j];
    }
    return [this.#ridge * slope, this.#ridge * bend];
  }

  /** Along a line the log-odds change in proportion, so Newton's method searches it without the columns. */
  advance(direction: Float64Array): number {
    const [logOdds, change, point] = [this.#logOdds, this.#change, this.point];
    scoreInto(change, this.#rows, this.weights, this.unpack(direction));
    const [ridgeSlope, ridgeBend] = this.#ridgeAlong(direction);
    const enough = FLAT_ENOUGH * Math.abs(dot(this.#residuals, change) + ridgeSlope);
    let [low, length, high] = [0, 1, Infinity];
    for (let tries = 1; ; tries++) {
      const slope = this.#slopeAt(length) + ridgeSlope + length * ridgeBend;
      if (Math.abs(slope) <= enough || tries === MOST_TRIES) break;
      if (slope < 0) low = length;
      else high = length;
      const next = Math.min(length - slope / (this.#bend + ridgeBend), 8 * length);
      length = next > low && next < high ? next : (low + high) / 2;
    }
    addScaled(logOdds, length, change);
    addScaled(point, length, direction);
    return length;
  }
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
  const loss = new Loss(rows, labels, ridge, standardise);
  minimise(loss, TOLERANCE * rows.count);
  const intercept = loss.unpack(loss.point);
  return { weights: Array.from(loss.weights), intercept };
}
