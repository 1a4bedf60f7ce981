import type { Numbers } from '../../core/numbers.ts';
import type { SparseRows } from './rows.ts';

/** Weights and gains closer than this count as equal. */
export const NEARLY = 1e-6;
/** Values closer than this are not told apart, as in C4.5. */
const LEAST_GAP = 1e-5;

/** The weight of the negative rows, and of the positive ones. */
export type ClassWeights = [negative: number, positive: number];

function timesLog(x: number): number {
  return x > NEARLY ? x * Math.log(x) : 0;
}

/** The entropy of two weights in bits, times their sum. */
export function impurity(a: number, b: number): number {
  return (timesLog(a + b) - timesLog(a) - timesLog(b)) * Math.LOG2E;
}

/**
 * Finds the threshold on one column with the highest information gain. It reads only the column's
 * non-zero entries: the zeros are one block, whose weights are whatever is left of the node's.
 */
export class CutFinder {
  /** Of the last column searched: the best gain in bits, its threshold, and what lies below it. */
  gain = 0;
  threshold = 0;
  negativeBelow = 0;
  positiveBelow = 0;
  /** How many thresholds left enough weight on both sides. */
  candidates = 0;
  readonly #negative: Float64Array;
  readonly #positive: Float64Array;
  #negatives = 0;
  #positives = 0;
  #impurity = 0;
  #count = 0;
  #least = 0;

  constructor(labels: Numbers, weights: Float64Array) {
    this.#negative = weights.map((weight, row) => weight * (1 - labels[row]));
    this.#positive = weights.map((weight, row) => weight * labels[row]);
  }

  weigh(rows: Iterable<number>): ClassWeights {
    let [negatives, positives] = [0, 0];
    for (const row of rows) {
      negatives += this.#negative[row];
      positives += this.#positive[row];
    }
    return [negatives, positives];
  }

  /** Starts on a node of `count` rows. Each side of a cut must weigh at least `least`. */
  enter([negatives, positives]: ClassWeights, count: number, least: number): void {
    this.#negatives = negatives;
    this.#positives = positives;
    this.#impurity = impurity(negatives, positives);
    this.#count = count;
    this.#least = least - NEARLY;
  }

  /** Entries `from` to `to` are the node's rows in one column, in rising order of value. A cut must beat `gain`. */
  search(
    { indices, values }: Pick<SparseRows, 'indices' | 'values'>,
    from: number,
    to: number,
    gain = 0,
  ): void {
    const [negative, positive] = [this.#negative, this.#positive];
    this.gain = gain;
    this.candidates = 0;
    let negativesAbove = 0;
    let positivesAbove = 0;
    let firstPositive = to;
    // From the top down to the zeros, to learn what the zeros leave.
    if (to - from < this.#count) {
      for (; firstPositive > from && values[firstPositive - 1] > 0; firstPositive--) {
        negativesAbove += negative[indices[firstPositive - 1]];
        positivesAbove += positive[indices[firstPositive - 1]];
      }
      if (firstPositive === from && negativesAbove + positivesAbove < this.#least) return;
    } else firstPositive = -1;
    let negatives = 0;
    let positives = 0;
    let previous = Number.POSITIVE_INFINITY;
    for (let at = from; at <= to; at++) {
      if (at === firstPositive) {
        if (previous + LEAST_GAP < 0) this.#consider(negatives, positives, previous / 2);
        negatives = this.#negatives - negativesAbove;
        positives = this.#positives - positivesAbove;
        previous = 0;
      }
      if (at === to) return;
      const value = values[at];
      if (previous + LEAST_GAP < value) this.#consider(negatives, positives, (previous + value) / 2);
      negatives += negative[indices[at]];
      positives += positive[indices[at]];
      previous = value;
    }
  }

  #consider(negatives: number, positives: number, threshold: number): void {
    const total = this.#negatives + this.#positives;
    const below = negatives + positives;
    if (below < this.#least || total - below < this.#least) return;
    this.candidates++;
    // The gain in nats never exceeds φ², which needs no logarithm.
    const imbalance = positives * this.#negatives - negatives * this.#positives;
    const spread = below * (total - below) * this.#negatives * this.#positives;
    if (imbalance * imbalance * Math.LOG2E <= this.gain * spread) return;
    const left =
      impurity(negatives, positives) + impurity(this.#negatives - negatives, this.#positives - positives);
    const gain = (this.#impurity - left) / total;
    if (gain <= this.gain + NEARLY) return;
    this.gain = gain;
    this.threshold = threshold;
    this.negativeBelow = negatives;
    this.positiveBelow = positives;
  }
}
