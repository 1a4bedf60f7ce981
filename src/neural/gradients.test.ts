import { expect, test } from 'vitest';
import { expectClose } from '../../e2e/support/numbers.ts';
import { Random } from '../core/random.ts';
import { attention, gelu, layerNorm, linear } from './attention.ts';
import { conv2d, meanOverPixels } from './convolution.ts';
import { gradients } from './gradients.ts';
import { constant, input, sizeOf } from './graph.ts';
import * as layers from './layers.ts';
import * as math from './math.ts';
import { toOnnx } from './onnx.ts';
import { loadRuntime } from './runtime.node.ts';
import * as shapes from './shapes.ts';

const STEP = 0.004;

/** Distinct values a little apart from each other and from zero, so that no step crosses a kink. */
function spaced(count, random, shift) {
  return random.shuffle(
    Float32Array.from({ length: count }, (_, i) => (i % 2 ? 1 : -1) * (0.3 + i / count + shift)),
  );
}

/** Hands the later inputs to a layer as its parameters. */
function using(layer) {
  return (x, ...parameters) => {
    const penalties = [];
    const context = {
      training: true,
      parameter: () => parameters.shift(),
      statistic: (shape) => shapes.zeros(shape),
      update: () => {},
      penalise: (penalty) => penalties.push(penalty),
    };
    const output = layer(context, x);
    return penalties.reduce((total, penalty) => math.add(total, penalty), output);
  };
}

const CASES = {
  add: [math.add, [2, 3], [3]],
  sub: [math.sub, [2, 1], [1, 3]],
  mul: [math.mul, [2, 3, 2], [3, 1]],
  div: [math.div, [2, 3], [2, 1]],
  maximum: [math.maximum, [2, 3], [2, 3]],
  relu: [math.relu, [2, 3]],
  sigmoid: [math.sigmoid, [2, 3]],
  tanh: [math.tanh, [2, 3]],
  softplus: [math.softplus, [2, 3]],
  sqrt: [(x) => math.sqrt(math.add(x, 2)), [2, 3]],
  'a value used twice': [(x) => math.mul(x, math.tanh(x)), [4]],
  matmul: [(a, b, bias) => math.matmul(a, b, { bias }), [2, 3], [3, 4], [2, 1]],
  'matmul, A transposed': [(a, b) => math.matmul(a, b, { transposeA: true }), [3, 2], [3, 4]],
  'matmul, B transposed': [(a, b) => math.matmul(a, b, { transposeB: true }), [2, 3], [4, 3]],
  'matmul, both transposed': [
    (a, b) => math.matmul(a, b, { transposeA: true, transposeB: true }),
    [3, 2],
    [4, 3],
  ],
  reshape: [(x) => shapes.reshape(x, [3, 2]), [2, 3]],
  transpose: [(x) => shapes.transpose(x, [1, 2, 0]), [2, 3, 4]],
  concat: [(a, b) => shapes.concat([a, b, a], 1), [2, 1], [2, 3]],
  split: [(x) => shapes.split(x, 1, [1, 2, 1])[1], [2, 4]],
  splitEvenly: [(x) => math.mul(...shapes.splitEvenly(x, 0, 2)), [4, 2]],
  slice: [(x) => shapes.slice(x, 1, 1, 3), [2, 4]],
  sumOver: [(x) => shapes.sumOver(x, [0, 2]), [2, 3, 2]],
  dense: [using((context, x) => layers.dense(context, x, 2, 0.1)), [3, 4], [2, 3], [2, 1]],
  convolution: [
    using((context, x) => layers.convolution(context, x, { filters: 2, width: 3, l2: 0 })),
    [2, 5, 2],
    [2, 6],
    [2, 1],
  ],
  maxPool: [(x) => shapes.concat(layers.maxPool(layers.timeSteps(x), 3), 0), [2, 7, 2]],
  batchNorm: [using(layers.batchNorm), [2, 3, 2], [2, 1], [2, 1]],
  lstm: [using((context, x) => layers.lstm(context, layers.timeSteps(x), 2, 2)), [3, 4, 2], [8, 6], [8, 6]],
  'lstm of one step': [
    using((context, x) => layers.lstm(context, layers.timeSteps(x), 2, 1)),
    [3, 1, 2],
    [8, 6],
  ],
  relu6: [(x) => math.relu6(math.mul(x, 5.3)), [2, 6]],
  'conv2d, 1 × 1': [conv2d, [2, 3, 2, 2], [2, 3, 1, 1], [2]],
  'conv2d, stride 2': [(...inputs) => conv2d(...inputs, 2), [2, 2, 4, 4], [3, 2, 3, 3], [3]],
  'conv2d, depthwise': [conv2d, [2, 2, 3, 3], [2, 1, 3, 3], [2]],
  'conv2d, depthwise with stride 2': [(...inputs) => conv2d(...inputs, 2), [2, 2, 4, 4], [2, 1, 3, 3], [2]],
  'conv2d, depthwise with stride 2 on an odd side': [
    (...inputs) => conv2d(...inputs, 2),
    [2, 2, 5, 5],
    [2, 1, 3, 3],
    [2],
  ],
  batchedMatmul: [math.batchedMatmul, [2, 2, 3], [2, 3, 2]],
  'batchedMatmul by one matrix': [math.batchedMatmul, [2, 2, 3], [3, 2]],
  linear: [linear, [2, 2, 3], [4, 3], [4]],
  layerNorm: [(...inputs) => layerNorm(...inputs, 1e-5), [2, 2, 4], [4], [4]],
  gelu: [gelu, [2, 3]],
  attention: [(...inputs) => attention(...inputs, 2), [2, 3, 4], [2, 3, 4], [2, 3, 4]],
  meanOverPixels: [meanOverPixels, [2, 3, 2, 2]],
  maskedCrossEntropy: [(x) => layers.maskedCrossEntropy(x, constant([1, 0, -1, 1], [2, 2])), [2, 2]],
  crossEntropy: [layers.crossEntropy, [4, 1], [4, 1]],
};

test.each(Object.entries(CASES))(
  'the gradient of %s matches finite differences',
  async (name, [build, ...inputShapes]) => {
    const random = new Random(1, name);
    const inputs = inputShapes.map((shape, i) => input(`x${i}`, shape));
    const values = Object.fromEntries(
      inputShapes.map((shape, i) => [`x${i}`, spaced(sizeOf(shape), random, 0.05 * i)]),
    );
    const output = build(...inputs);
    const loss = shapes.sumAll(
      math.mul(output, constant(spaced(sizeOf(output.shape), random, 0), output.shape)),
    );
    const session = await loadRuntime().open(
      toOnnx({ loss, ...Object.fromEntries(gradients(loss, inputs).map((g, i) => [`dx${i}`, g])) }),
    );
    const exact = await session.run(values);
    for (const [key, own] of Object.entries(values)) {
      const lossAt = async (i, step) =>
        (await session.run({ ...values, [key]: own.with(i, own[i] + step) })).loss[0];
      const estimated = [];
      for (const i of own.keys())
        estimated.push(((await lossAt(i, STEP)) - (await lossAt(i, -STEP))) / (2 * STEP));
      expect(Math.max(...estimated.map(Math.abs))).toBeGreaterThan(0.02);
      expectClose(exact[`d${key}`], estimated, 2e-3);
    }
  },
);

test('a tie in a pool gives its gradient to the first step only', async () => {
  const x = input('x', [1, 4, 1]);
  const loss = shapes.sumAll(shapes.concat(layers.maxPool(layers.timeSteps(x), 3), 0));
  const session = await loadRuntime().open(toOnnx({ dx: gradients(loss, [x])[0] }));
  expect([...(await session.run({ x: Float32Array.of(5, 5, 5, 5) })).dx]).toEqual([1, 1, 0, 0]);
});

test('mismatched shapes are quoted', () => {
  expect(() => math.matmul(input('a', [2, 3]), input('b', [4, 5]))).toThrow('[2,3] by [4,5]');
  expect(() => math.add(input('a', [2]), input('b', [3]))).toThrow('[2] and [3]');
});
