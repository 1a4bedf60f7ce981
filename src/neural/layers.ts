// Activations are [features, batch] and sequences [features, time, batch]. With the batch last,
// every layer is `weights × activations`, and ONNX Runtime repacks only the smaller, second factor.
import { type Tensor, withGradient } from './graph.ts';
import { lastHiddenState } from './lstm.ts';
import { add, div, matmul, maximum, mul, ramp, softplus, sqrt, sub } from './math.ts';
import type { Context, Initialiser } from './network.ts';
import { asMatrix, concat, reshape, slice, splitEvenly, sumAll, sumOver } from './shapes.ts';

const NORM_EPSILON = 1e-5;
const NORM_MOMENTUM = 0.1;

function uniformFor(fanIn: number): Initialiser {
  const bound = 1 / Math.sqrt(fanIn);
  return (random) => random.uniform(-bound, bound);
}

/** `l2` times the sum of the squared weights joins the loss. */
export function dense(context: Context, x: Tensor, units: number, l2 = 0): Tensor {
  const [features] = x.shape;
  const weights = context.parameter([units, features], uniformFor(features));
  const bias = context.parameter([units, 1], uniformFor(features));
  if (l2 > 0) context.penalise(mul(sumAll(mul(weights, weights)), l2));
  return reshape(matmul(weights, asMatrix(x), { bias }), [units, ...x.shape.slice(1)]);
}

/** A convolution over time with no padding: a dense layer on `width` shifted copies. */
export function convolution(
  context: Context,
  x: Tensor,
  { filters, width, l2 }: { filters: number; width: number; l2: number },
): Tensor {
  const steps = x.shape[1] - width + 1;
  const shifted = Array.from({ length: width }, (_, shift) => slice(x, 1, shift, shift + steps));
  return dense(context, concat(shifted, 0), filters, l2);
}

/** Each time step on its own. Small tensors stay in the cache, and neighbours need no copying. */
export function timeSteps(x: Tensor): Tensor[] {
  return splitEvenly(asMatrix(x), 1, x.shape[1]);
}

/** Maximum over time with stride 1. */
export function maxPool(steps: readonly Tensor[], width: number): Tensor[] {
  const known = new Map<string, Tensor>();
  const over = (first: number, last: number): Tensor => {
    if (first === last) return steps[first];
    // Cutting at the roundest index lets overlapping windows share their parts.
    const cut = last & -(2 ** (31 - Math.clz32(first ^ last)));
    const key = `${first}-${last}`;
    const result = known.get(key) ?? maximum(over(first, cut - 1), over(cut, last));
    known.set(key, result);
    return result;
  };
  return steps.slice(width - 1).map((_, first) => over(first, first + width - 1));
}

/** Normalises each row of `x` by this batch, and returns the mean and variance it used. */
function normaliseBatch(x: Tensor, scale: Tensor, shift: Tensor): [Tensor, Tensor, Tensor] {
  const count = x.shape[1];
  const mean = div(sumOver(x, [1]), count);
  const centred = sub(x, mean);
  const variance = div(sumOver(mul(centred, centred), [1]), count);
  const deviation = sqrt(add(variance, NORM_EPSILON));
  const gain = div(scale, deviation);
  // dx = gain · (g − mean(g) − x̂ · mean(g · x̂)), where x̂ = centred / deviation.
  const result = withGradient(add(mul(centred, gain), shift), [x, scale, shift], (g) => {
    const dShift = sumOver(g, [1]);
    const dScale = div(sumOver(mul(g, centred), [1]), deviation);
    const along = mul(centred, div(dScale, mul(deviation, count)));
    return [mul(sub(sub(g, div(dShift, count)), along), gain), dScale, dShift];
  });
  return [result, mean, variance];
}

export function batchNorm(context: Context, x: Tensor): Tensor {
  const shape = [x.shape[0], 1];
  const scale = context.parameter(shape, () => 1);
  const shift = context.parameter(shape, () => 0);
  const runningMean = context.statistic(shape, () => 0);
  const runningVariance = context.statistic(shape, () => 1);
  const rows = asMatrix(x);
  if (!context.training) {
    const gain = div(scale, sqrt(add(runningVariance, NORM_EPSILON)));
    return reshape(add(mul(rows, gain), sub(shift, mul(runningMean, gain))), x.shape);
  }
  const [result, mean, variance] = normaliseBatch(rows, scale, shift);
  const follow = (running: Tensor, seen: Tensor): void =>
    context.update(running, add(running, mul(sub(seen, running), NORM_MOMENTUM)));
  follow(runningMean, mean);
  follow(runningVariance, mul(variance, rows.shape[1] / (rows.shape[1] - 1)));
  return reshape(result, x.shape);
}

/** The last hidden state; with two directions, the forward one on top of the backward one. */
export function lstm(context: Context, steps: readonly Tensor[], units: number, directions: 1 | 2): Tensor {
  const shape = [4 * units, steps[0].shape[0] + 1 + units];
  const orders = [steps, steps.toReversed()].slice(0, directions);
  return concat(
    orders.map((order) => lastHiddenState(order, context.parameter(shape, uniformFor(units)))),
    0,
  );
}

/** Mean binary cross-entropy, from log-odds. */
export function crossEntropy(logOdds: Tensor, labels: Tensor): Tensor {
  return div(sumAll(sub(softplus(logOdds), mul(labels, logOdds))), logOdds.shape[0]);
}

/** The same over [batch, outputs], where a label of −1 is unknown and counts for nothing. */
export function maskedCrossEntropy(logOdds: Tensor, labels: Tensor): Tensor {
  const losses = sub(softplus(logOdds), mul(labels, logOdds));
  return div(sumAll(mul(losses, ramp(labels, 1, 1))), logOdds.shape[0]);
}
