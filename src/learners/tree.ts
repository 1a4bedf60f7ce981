import type { Rows } from '../core/numbers.ts';
import { BINS, type BinnedColumn, MISSING_BIN } from './bins.ts';
import type { Matrix } from './matrix.ts';

/** A leaf is its value. `threshold: null` sends every value left, and only missing ones right. */
export type Tree =
  number | { column: number; threshold: number | null; missingLeft: boolean; left: Tree; right: Tree };

export interface TreeSettings {
  depth: number;
  /** The least summed curvature in a leaf: a count of rows, each weighted by p(1 − p). */
  leafWeight: number;
  /** Added to a leaf's curvature, which shrinks its value. */
  ridge: number;
  learningRate: number;
}

interface Split {
  gain: number;
  index: number;
  bin: number;
  missingLeft: boolean;
}

export function addTreeScores(tree: Tree, { rows, columns, values }: Matrix, scores: Float64Array): void {
  for (let row = 0; row < rows; row++) {
    let node = tree;
    while (typeof node !== 'number') {
      const value = values[row * columns + node.column];
      const goesLeft = Number.isNaN(value)
        ? node.missingLeft
        : node.threshold === null || value <= node.threshold;
      node = goesLeft ? node.left : node.right;
    }
    scores[row] += node;
  }
}

/** For each column and bin, the summed slope and curvature of the loss, side by side. */
function histogramOf(columns: readonly BinnedColumn[], rows: Rows, derivatives: Float64Array): Float64Array {
  const histogram = new Float64Array(columns.length * BINS * 2);
  const count = rows.length;
  for (let index = 0; index < columns.length; index++) {
    const { bins } = columns[index];
    const start = index * BINS * 2;
    for (let i = 0; i < count; i++) {
      const row = rows[i];
      const cell = start + 2 * bins[row];
      histogram[cell] += derivatives[2 * row];
      histogram[cell + 1] += derivatives[2 * row + 1];
    }
  }
  return histogram;
}

function bestSplit(
  columns: readonly BinnedColumn[],
  histogram: Float64Array,
  slope: number,
  weight: number,
  settings: TreeSettings,
): Split | undefined {
  const { leafWeight, ridge } = settings;
  const best: Split = {
    gain: (slope * slope) / (weight + ridge) + 1e-9,
    index: -1,
    bin: 0,
    missingLeft: false,
  };
  for (let index = 0; index < columns.length; index++) {
    const start = index * BINS * 2;
    const last = columns[index].edges.length;
    const missingWeight = histogram[start + 2 * MISSING_BIN + 1];
    const anyMissing = missingWeight > 1e-9;
    for (let side = anyMissing ? 1 : 0; side >= 0; side--) {
      let leftSlope = side * histogram[start + 2 * MISSING_BIN];
      let leftWeight = side * missingWeight;
      for (let bin = 0; bin <= last; bin++) {
        leftSlope += histogram[start + 2 * bin];
        leftWeight += histogram[start + 2 * bin + 1];
        const rightWeight = weight - leftWeight;
        if (leftWeight < leafWeight) continue;
        if (rightWeight < leafWeight) break;
        const rightSlope = slope - leftSlope;
        const gain =
          (leftSlope * leftSlope) / (leftWeight + ridge) + (rightSlope * rightSlope) / (rightWeight + ridge);
        if (gain > best.gain) {
          best.gain = gain;
          best.index = index;
          best.bin = bin;
          // If training saw no missing value here, a later one follows the majority.
          best.missingLeft = anyMissing ? side === 1 : leftWeight > rightWeight;
        }
      }
    }
  }
  return best.index < 0 ? undefined : best;
}

/** Reorders `rows` so that those going left come first, and returns how many do. */
function partition(rows: Rows, { bins }: BinnedColumn, { bin, missingLeft }: Split, spare: Rows): number {
  let left = 0;
  let right = 0;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    if (bins[row] === MISSING_BIN ? missingLeft : bins[row] <= bin) rows[left++] = row;
    else spare[right++] = row;
  }
  rows.set(spare.subarray(0, right), left);
  return left;
}

/** One second-order regression tree. `derivatives` holds each row's slope, then its curvature. */
export function growTree(
  columns: readonly BinnedColumn[],
  allRows: Rows,
  derivatives: Float64Array,
  settings: TreeSettings,
): Tree {
  const spare = new Int32Array(allRows.length);
  const grow = (rows: Rows, depth: number, known?: Float64Array): Tree => {
    let slope = 0;
    let weight = 0;
    for (let i = 0; i < rows.length; i++) {
      slope += derivatives[2 * rows[i]];
      weight += derivatives[2 * rows[i] + 1];
    }
    const leaf = (-settings.learningRate * slope) / (weight + settings.ridge);
    if (depth === 0 || weight < 2 * settings.leafWeight) return leaf;
    const histogram = known ?? histogramOf(columns, rows, derivatives);
    const split = bestSplit(columns, histogram, slope, weight, settings);
    if (!split) return leaf;

    const chosen = columns[split.index];
    const cut = partition(rows, chosen, split, spare);
    const sides = [rows.subarray(0, cut), rows.subarray(cut)];
    const histograms: Float64Array[] = [];
    if (depth > 1) {
      // Count the smaller side; the larger is what remains of the parent.
      const smaller = 2 * cut < rows.length ? 0 : 1;
      const counted = histogramOf(columns, sides[smaller], derivatives);
      for (let cell = 0; cell < histogram.length; cell++) histogram[cell] -= counted[cell];
      histograms[smaller] = counted;
      histograms[1 - smaller] = histogram;
    }
    const [left, right] = sides.map((side, i) => grow(side, depth - 1, histograms[i]));
    return {
      column: chosen.column,
      threshold: chosen.edges[split.bin] ?? null,
      missingLeft: split.missingLeft,
      left,
      right,
    };
  };
  return grow(allRows, settings.depth);
}
