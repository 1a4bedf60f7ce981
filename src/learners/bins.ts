import { countBelow } from '../core/numbers.ts';
import type { Matrix } from './matrix.ts';

export const BINS = 64;
/** The last bin holds the missing values. */
export const MISSING_BIN = BINS - 1;

const SAMPLE_ROWS = 4096;

export interface BinnedColumn {
  /** Its place in the matrix. */
  column: number;
  /** Bin b holds the values above `edges[b − 1]` and up to `edges[b]`. */
  edges: number[];
  bins: Uint8Array;
}

function edgesOf(sorted: Float32Array): number[] {
  const distinct = sorted.filter((value, i) => i === 0 || value !== sorted[i - 1]);
  const lows =
    distinct.length <= MISSING_BIN
      ? [...distinct]
      : Array.from(
          { length: MISSING_BIN - 1 },
          (_, b) => sorted[Math.floor(((b + 1) * sorted.length) / MISSING_BIN)],
        );
  // Halfway to the next value, so that a rounding error cannot move a value across an edge.
  return [...new Set(lows)].flatMap((low) => {
    const next = distinct[countBelow(distinct, low) + 1];
    return next === undefined ? [] : (low + next) / 2;
  });
}

/** Cuts each column at its quantiles, and leaves out the columns that never vary. */
export function binColumns({ rows, columns, values }: Matrix): BinnedColumn[] {
  const binned: BinnedColumn[] = [];
  const present = new Float32Array(rows);
  for (let column = 0; column < columns; column++) {
    let count = 0;
    for (let row = 0; row < rows; row++) {
      const value = values[row * columns + column];
      if (!Number.isNaN(value)) present[count++] = value;
    }
    const sampled = Math.min(count, SAMPLE_ROWS);
    const sample = new Float32Array(sampled).map((_, i) => present[Math.floor((i * count) / sampled)]);
    const edges = edgesOf(sample.sort());
    if (edges.length === 0 && (count === 0 || count === rows)) continue;
    const bins = new Uint8Array(rows);
    for (let row = 0; row < rows; row++) {
      const value = values[row * columns + column];
      bins[row] = Number.isNaN(value) ? MISSING_BIN : countBelow(edges, value);
    }
    binned.push({ column, edges, bins });
  }
  return binned;
}
