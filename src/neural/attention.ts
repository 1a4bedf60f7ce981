// The parts of a transformer, on [batch, tokens, width].
import { emit, emitMany, sizeOf, type Tensor, withGradient } from './graph.ts';
import { add, batchedMatmul, div, matmul, mul, sub } from './math.ts';
import { reshape, sumOver, transpose } from './shapes.ts';

function tokenRows(x: Tensor): Tensor {
  return reshape(x, [sizeOf(x.shape.slice(0, -1)), x.shape[x.shape.length - 1]]);
}

function sumOverTokens(x: Tensor): Tensor {
  return reshape(sumOver(tokenRows(x), [0]), x.shape.slice(-1));
}

function sumOverLast(x: Tensor): Tensor {
  return sumOver(x, [x.shape.length - 1]);
}

export function layerNorm(x: Tensor, scale: Tensor, shift: Tensor, epsilon: number): Tensor {
  const one = x.shape.with(-1, 1);
  const [y, mean, inverse] = emitMany('LayerNormalization', [x, scale, shift], [x.shape, one, one], {
    epsilon: { float: epsilon },
  });
  // dx = (h − mean(h) − x̂ · mean(h · x̂)) / deviation, where h = g · scale.
  return withGradient(y, [x, scale, shift], (g) => {
    const [normal, h] = [mul(sub(x, mean), inverse), mul(g, scale)];
    const average = (of: Tensor): Tensor => div(sumOverLast(of), scale.shape[0]);
    const dx = mul(sub(sub(h, average(h)), mul(normal, average(mul(h, normal)))), inverse);
    return [dx, sumOverTokens(mul(g, normal)), sumOverTokens(g)];
  });
}

/** `weights` is [out, in]. */
export function linear(x: Tensor, weights: Tensor, bias: Tensor): Tensor {
  const rows = matmul(tokenRows(x), weights, { transposeB: true, bias });
  return reshape(rows, x.shape.with(-1, weights.shape[0]));
}

export function gelu(x: Tensor): Tensor {
  const twiceChance = add(emit('Erf', [div(x, Math.SQRT2)], x.shape), 1);
  // The slope is Φ(x) + x · φ(x).
  return withGradient(mul(mul(x, twiceChance), 0.5), [x], (g) => {
    const bell = emit('Exp', [mul(mul(x, x), -0.5)], x.shape);
    return [mul(g, mul(add(twiceChance, mul(mul(x, bell), Math.sqrt(2 / Math.PI))), 0.5))];
  });
}

function softmax(x: Tensor): Tensor {
  const y = emit('Softmax', [x], x.shape);
  return withGradient(y, [x], (g) => [mul(y, sub(g, sumOverLast(mul(g, y))))]);
}

/** `mask`, of [batch, 1, tokens, tokens], is added to the scores. */
export function attention(
  queries: Tensor,
  keys: Tensor,
  values: Tensor,
  heads: number,
  mask?: Tensor,
): Tensor {
  const [batch, tokens, width] = queries.shape;
  const byHead = (x: Tensor): Tensor =>
    transpose(reshape(x, [batch, tokens, heads, width / heads]), [0, 2, 1, 3]);
  const scaled = mul(queries, Math.sqrt(heads / width));
  const scores = batchedMatmul(byHead(scaled), transpose(byHead(keys), [0, 1, 3, 2]));
  const mixed = batchedMatmul(softmax(mask ? add(scores, mask) : scores), byHead(values));
  return reshape(transpose(mixed, [0, 2, 1, 3]), queries.shape);
}

/** The rows of `table` that `indices` name. It passes no gradient. */
export function lookUp(table: Tensor, indices: Tensor): Tensor {
  const int64 = 7;
  const whole = emit('Cast', [indices], indices.shape, { to: { int: int64 } });
  return emit('Gather', [table, whole], [...indices.shape, table.shape[1]]);
}
