const NEARLY_ZERO = 1e-12;

/**
 * Turns `x` from b into the solution of A·x = b, by an elimination that spoils `a`: a square A, row by row,
 * that need not be symmetric. False where A is singular, which presumes that its columns are on like scales.
 */
export function solveInPlace(a: Float64Array, x: Float64Array): boolean {
  const size = x.length;
  let largest = 0;
  for (let i = 0; i < a.length; i++) largest = Math.max(largest, Math.abs(a[i]));
  for (let column = 0; column < size; column++) {
    let pivot = column;
    for (let row = column + 1; row < size; row++)
      if (Math.abs(a[row * size + column]) > Math.abs(a[pivot * size + column])) pivot = row;
    if (!(Math.abs(a[pivot * size + column]) > NEARLY_ZERO * largest)) return false;
    if (pivot !== column) {
      for (let j = column; j < size; j++) swap(a, pivot * size + j, column * size + j);
      swap(x, pivot, column);
    }
    for (let row = column + 1; row < size; row++) {
      const factor = a[row * size + column] / a[column * size + column];
      for (let j = column; j < size; j++) a[row * size + j] -= factor * a[column * size + j];
      x[row] -= factor * x[column];
    }
  }
  for (let row = size - 1; row >= 0; row--) {
    for (let j = row + 1; j < size; j++) x[row] -= a[row * size + j] * x[j];
    x[row] /= a[row * size + row];
  }
  return true;
}

function swap(values: Float64Array, i: number, j: number): void {
  const held = values[i];
  values[i] = values[j];
  values[j] = held;
}
