// The parts of a transformer, on [batch, tokens, width]. They pass no gradient.
import { batchedMatmul } from './convolution.ts';
import { emit, type Tensor } from './graph.ts';
import { add, div, mul } from './math.ts';
import { reshape, transpose } from './shapes.ts';

export function layerNorm(x: Tensor, scale: Tensor, shift: Tensor, epsilon: number): Tensor {
  return emit('LayerNormalization', [x, scale, shift], x.shape, { epsilon: { float: epsilon } });
}

/** `weights` is [out, in]. */
export function linear(x: Tensor, weights: Tensor, bias: Tensor): Tensor {
  return add(batchedMatmul(x, transpose(weights)), bias);
}

export function gelu(x: Tensor): Tensor {
  return mul(mul(x, add(emit('Erf', [div(x, Math.SQRT2)], x.shape), 1)), 0.5);
}

export function attention(queries: Tensor, keys: Tensor, values: Tensor, heads: number): Tensor {
  const [batch, tokens, width] = queries.shape;
  const byHead = (x: Tensor, order = [0, 2, 1, 3]): Tensor =>
    transpose(reshape(x, [batch, tokens, heads, width / heads]), order);
  const scores = mul(batchedMatmul(byHead(queries), byHead(keys, [0, 2, 3, 1])), Math.sqrt(heads / width));
  const mixed = batchedMatmul(emit('Softmax', [scores], scores.shape), byHead(values));
  return reshape(transpose(mixed, [0, 2, 1, 3]), queries.shape);
}
