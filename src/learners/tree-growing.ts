import type { Rows } from '../core/numbers.ts';
import { BINS, type BinnedColumn, MISSING_BIN } from './bins.ts';
import type { Tree } from './tree.ts';

export interface TreeSettings {
  depth: number;
  /** The least summed curvature in a leaf: a count of rows, each weighted by p(1 − p). */
  leafWeight: number;
  /** Added to a leaf's curvature, which shrinks its value. */
  ridge: number;
  learningRate: number;
}

interface Split {
  index: number;
  bin: number;
  missingLeft: boolean;
}

/** Of splits that differ only by rounding, the first stays. */
const CLEARLY_BETTER = 1 + 1e-12;

/** Each column's part of a histogram: for each bin, the summed slope and curvature of the loss. */
const CELLS = 2 * BINS;

/**
 * Four columns at a time, which is twice as quick, as their additions overlap. Past the end, the
 * last column is counted again into spare cells.
 */
function fillHistogram(
  histogram: Float64Array,
  columns: readonly BinnedColumn[],
  rows: Rows,
  derivatives: Float64Array,
): Float64Array {
  histogram.fill(0);
  for (let index = 0; index < columns.length; index += 4) {
    const [a, b, c, d] = [0, 1, 2, 3].map((next) => columns[Math.min(index + next, columns.length - 1)].bins);
    const start = index * CELLS;
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      const slope = derivatives[2 * row];
      const curvature = derivatives[2 * row + 1];
      const inA = start + 2 * a[row];
      const inB = start + CELLS + 2 * b[row];
      const inC = start + 2 * CELLS + 2 * c[row];
      const inD = start + 3 * CELLS + 2 * d[row];
      histogram[inA] += slope;
      histogram[inA + 1] += curvature;
      histogram[inB] += slope;
      histogram[inB + 1] += curvature;
      histogram[inC] += slope;
      histogram[inC + 1] += curvature;
      histogram[inD] += slope;
      histogram[inD + 1] += curvature;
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
  let best: Split | undefined;
  let bestGain = (slope * slope) / (weight + ridge) + 1e-9;
  for (let index = 0; index < columns.length; index++) {
    const start = index * CELLS;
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
        const left = leftWeight + ridge;
        const right = rightWeight + ridge;
        // The gain is this over left × right. Dividing waits until it is the best so far.
        const scaledGain = leftSlope * leftSlope * right + rightSlope * rightSlope * left;
        if (scaledGain <= bestGain * left * right) continue;
        bestGain = (scaledGain / (left * right)) * CLEARLY_BETTER;
        // If training saw no missing value here, a later one follows the majority.
        best = { index, bin, missingLeft: anyMissing ? side === 1 : leftWeight > rightWeight };
      }
    }
  }
  return best;
}

/** Reorders `rows`, and returns those that go left and those that go right. */
function partition(rows: Rows, { bins }: BinnedColumn, { bin, missingLeft }: Split, spare: Rows): Rows[] {
  let left = 0;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    const own = bins[row];
    // Written to both sides and counted on one, as a branch here could not be predicted.
    rows[left] = row;
    spare[i - left] = row;
    left += Number(own === MISSING_BIN ? missingLeft : own <= bin);
  }
  rows.set(spare.subarray(0, rows.length - left), left);
  return [rows.subarray(0, left), rows.subarray(left)];
}

/** The rows that a tree learns from, and the rest. */
export interface Draw {
  rows: Rows;
  rest: Rows;
}

/**
 * Returns a function that grows one second-order regression tree on up to `mostColumns`, and adds
 * it to the `scores` of every row. `derivatives` holds each row's slope, then its curvature.
 */
export function treeGrower(
  scores: Float64Array,
  derivatives: Float64Array,
  mostColumns: number,
  settings: TreeSettings,
): (columns: readonly BinnedColumn[], draw: Draw) => Tree {
  const spare = new Int32Array(scores.length);
  const byDepth = Array.from(
    { length: settings.depth + 1 },
    () => new Float64Array((mostColumns + 3) * CELLS),
  );

  const grow = (
    columns: readonly BinnedColumn[],
    draw: Draw,
    depth: number,
    histogram: Float64Array,
  ): Tree => {
    const { rows, rest } = draw;
    let slope = 0;
    let weight = 0;
    for (let i = 0; i < rows.length; i++) {
      slope += derivatives[2 * rows[i]];
      weight += derivatives[2 * rows[i] + 1];
    }
    const split =
      depth > 0 &&
      weight >= 2 * settings.leafWeight &&
      bestSplit(columns, histogram, slope, weight, settings);
    if (!split) {
      const leaf = (-settings.learningRate * slope) / (weight + settings.ridge);
      for (const part of [rows, rest]) for (let i = 0; i < part.length; i++) scores[part[i]] += leaf;
      return leaf;
    }

    const chosen = columns[split.index];
    const [sides, rests] = [rows, rest].map((part) => partition(part, chosen, split, spare));
    const histograms = [histogram, histogram];
    if (depth > 1) {
      // Count the smaller side; the larger is what remains of the parent.
      const smaller = sides[0].length < sides[1].length ? 0 : 1;
      const counted = fillHistogram(byDepth[depth - 1], columns, sides[smaller], derivatives);
      for (let cell = 0; cell < histogram.length; cell++) histogram[cell] -= counted[cell];
      histograms[smaller] = counted;
    }
    const [left, right] = sides.map((side, i) =>
      grow(columns, { rows: side, rest: rests[i] }, depth - 1, histograms[i]),
    );
    const threshold = chosen.edges[split.bin] ?? null;
    return { column: chosen.column, threshold, missingLeft: split.missingLeft, left, right };
  };

  return (columns, draw) =>
    grow(
      columns,
      draw,
      settings.depth,
      fillHistogram(byDepth[settings.depth], columns, draw.rows, derivatives),
    );
}
