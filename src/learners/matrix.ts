/** Dense rows, one after another, with NaN for a missing value. */
export interface Matrix {
  rows: number;
  columns: number;
  values: Float32Array;
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

export function addScaled(into: Float64Array, times: number, values: ArrayLike<number>): void {
  for (let i = 0; i < into.length; i++) into[i] += times * values[i];
}

/** Cholesky's factor, from the lower triangle of a symmetric, positive definite matrix. */
export function factorise(a: readonly Float64Array[]): Float64Array[] {
  const size = a.length;
  const lower = a.map(() => new Float64Array(size));
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      let rest = a[i][j];
      for (let k = 0; k < j; k++) rest -= lower[i][k] * lower[j][k];
      lower[i][j] = i === j ? Math.sqrt(rest) : rest / lower[j][j];
    }
  }
  return lower;
}

/** Solves A·x = b, given the factor of A. */
export function solveWith(lower: readonly Float64Array[], b: Float64Array): Float64Array {
  const size = b.length;
  const x = b.slice();
  for (let i = 0; i < size; i++) {
    for (let k = 0; k < i; k++) x[i] -= lower[i][k] * x[k];
    x[i] /= lower[i][i];
  }
  for (let i = size - 1; i >= 0; i--) {
    for (let k = i + 1; k < size; k++) x[i] -= lower[k][i] * x[k];
    x[i] /= lower[i][i];
  }
  return x;
}

export function solvePositive(a: readonly Float64Array[], b: Float64Array): Float64Array {
  return solveWith(factorise(a), b);
}

/** A copy of some rows. */
export function takeRows({ columns, values }: Matrix, rows: ArrayLike<number>): Matrix {
  const taken = new Float32Array(rows.length * columns);
  for (let i = 0; i < rows.length; i++) {
    const start = rows[i] * columns;
    // A view for each row pays only when rows are long.
    if (columns > 64) taken.set(values.subarray(start, start + columns), i * columns);
    else for (let j = 0; j < columns; j++) taken[i * columns + j] = values[start + j];
  }
  return { rows: rows.length, columns, values: taken };
}

export function columnOf({ rows, columns, values }: Matrix, column: number): Float64Array {
  return new Float64Array(rows).map((_, row) => values[row * columns + column]);
}
