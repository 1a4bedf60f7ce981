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

/** Sorts in place, through the integers with the same bits, which V8 sorts three times as fast as floats. */
function sortNumbers(values: Float32Array): Float32Array {
  const bits = new Int32Array(values.buffer).sort();
  // Negative floats run the other way.
  bits.subarray(0, countBelow(bits, 0)).reverse();
  return values;
}

function edgesOf(sorted: Float32Array): number[] {
  const distinct: number[] = [];
  for (let i = 0; i < sorted.length; i++)
    if (i === 0 || sorted[i] !== sorted[i - 1]) distinct.push(sorted[i]);
  const lows =
    distinct.length <= MISSING_BIN
      ? distinct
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

/** `edges` is padded to `BINS` with infinities. Without branches, as no processor could predict them. */
function binOf(edges: Float64Array, value: number): number {
  let bin = 0;
  for (let step = BINS >> 1; step > 0; step >>= 1) bin += step & -Number(edges[bin + step - 1] < value);
  return bin;
}

/** Cuts each column at its quantiles, and leaves out the columns that never vary. */
export function binColumns({ rows, columns, values }: Matrix): BinnedColumn[] {
  const binned: BinnedColumn[] = [];
  const own = new Float32Array(rows);
  const present = new Float32Array(rows);
  for (let column = 0; column < columns; column++) {
    let count = 0;
    for (let row = 0; row < rows; row++) {
      own[row] = values[row * columns + column];
      if (!Number.isNaN(own[row])) present[count++] = own[row];
    }
    const sample = new Float32Array(Math.min(count, SAMPLE_ROWS));
    for (let i = 0; i < sample.length; i++) sample[i] = present[Math.floor((i * count) / sample.length)];
    const edges = edgesOf(sortNumbers(sample));
    if (edges.length === 0 && (count === 0 || count === rows)) continue;
    const padded = new Float64Array(BINS).fill(Number.POSITIVE_INFINITY);
    padded.set(edges);
    const bins = new Uint8Array(rows);
    for (let row = 0; row < rows; row++)
      bins[row] = Number.isNaN(own[row]) ? MISSING_BIN : binOf(padded, own[row]);
    binned.push({ column, edges, bins });
  }
  return binned;
}
