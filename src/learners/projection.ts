import { mean, sum } from '../core/numbers.ts';
import type { Random } from '../core/random.ts';
import { ANY_BATCH, constant, input, type Tensor } from '../neural/graph.ts';
import { matmul } from '../neural/math.ts';
import { toOnnx } from '../neural/onnx.ts';
import type { Runtime } from '../neural/runtime.ts';
import { dot, type Matrix } from './matrix.ts';

/** x ↦ weights · x + bias, with one row of weights for each component. */
export interface Projection {
  weights: Float32Array;
  bias: Float32Array;
}

const ITERATIONS = 3;
/** Added to each column's deviation, as a share of their mean, so that rare columns are not blown up. */
const DEVIATION_FLOOR = 0.25;

/** From [batch, columns] to [batch, components]. */
export function projected(x: Tensor, { weights, bias }: Projection): Tensor {
  return matmul(x, constant(weights, [bias.length, x.shape[1]]), { transposeB: true, bias: constant(bias) });
}

export async function project(
  { columns, values }: Matrix,
  projection: Projection,
  runtime: Runtime,
): Promise<Float32Array> {
  const session = await runtime.open(toOnnx({ y: projected(input('x', [ANY_BATCH, columns]), projection) }));
  return (await session.run({ x: values }).finally(() => session.release())).y;
}

/** Gram-Schmidt, in place. A row that adds no new direction becomes zero. */
function orthonormalise(rows: Float32Array[]): void {
  rows.forEach((row, index) => {
    const before = dot(row, row);
    for (const earlier of rows.slice(0, index)) {
      const along = dot(row, earlier);
      for (let i = 0; i < row.length; i++) row[i] -= along * earlier[i];
    }
    const after = dot(row, row);
    const scale = after > 1e-10 * before ? 1 / Math.sqrt(after) : 0;
    for (let i = 0; i < row.length; i++) row[i] *= scale;
  });
}

/** Standardises `data` in place, to rows whose mean squared length is 1. Returns how. */
function standardise({ rows, columns, values }: Matrix): { means: Float64Array; scales: Float64Array } {
  const [means, variances] = [new Float64Array(columns), new Float64Array(columns)];
  const eachRow = (visit: (start: number) => void): void => {
    for (let start = 0; start < values.length; start += columns) visit(start);
  };
  eachRow((start) => {
    for (let j = 0; j < columns; j++) means[j] += values[start + j] / rows;
  });
  eachRow((start) => {
    for (let j = 0; j < columns; j++) variances[j] += (values[start + j] - means[j]) ** 2 / rows;
  });
  const floor = DEVIATION_FLOOR * mean(variances.map(Math.sqrt)) + 1e-6;
  const relative = variances.map((variance) => 1 / (Math.sqrt(variance) + floor));
  const length = Math.sqrt(sum(variances.map((variance, j) => variance * relative[j] ** 2))) || 1;
  const scales = relative.map((scale) => scale / length);
  eachRow((start) => {
    for (let j = 0; j < columns; j++) values[start + j] = (values[start + j] - means[j]) * scales[j];
  });
  return { means, scales };
}

/**
 * The leading principal components of the standardised columns, roughly largest first, by subspace
 * iteration (Halko et al., 2011). It overwrites `data`.
 */
export async function fitProjection(
  data: Matrix,
  components: number,
  random: Random,
  runtime: Runtime,
): Promise<Projection> {
  const { rows, columns, values } = data;
  const { means, scales } = standardise(data);
  const x = input('x', [rows, columns]);
  const step = matmul(matmul(input('basis', [components, columns]), x, { transposeB: true }), x);
  const session = await runtime.open(toOnnx({ step }));
  const rowsOf = (basis: Float32Array): Float32Array[] =>
    Array.from({ length: components }, (_, i) => basis.subarray(i * columns, (i + 1) * columns));
  let basis: Float32Array = new Float32Array(components * columns).map(() => random.uniform(-1, 1));
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    basis = (await session.run({ x: values, basis })).step;
    orthonormalise(rowsOf(basis));
  }
  await session.release();
  const weights = basis.map((value, i) => value * scales[i % columns]);
  return {
    weights,
    bias: Float32Array.from(rowsOf(weights), (row) => -sum(means.map((centre, j) => centre * row[j]))),
  };
}
