import { emit, type Shape, scalar, type Tensor, withGradient } from './graph.ts';
import { reshape, sumOver, transpose } from './shapes.ts';

type Operand = Tensor | number;

function broadcast(a: Shape, b: Shape): Shape {
  const rank = Math.max(a.length, b.length);
  return Array.from({ length: rank }, (_, axis) => {
    const left = a[axis - rank + a.length] ?? 1;
    const right = b[axis - rank + b.length] ?? 1;
    if (left !== right && left !== 1 && right !== 1) {
      throw new Error(`The shapes [${a}] and [${b}] do not broadcast.`);
    }
    return left === 1 ? right : left;
  });
}

/** Undoes broadcasting: a value that was repeated gets the sum of its copies' gradients. */
function sumTo(gradient: Tensor, shape: Shape): Tensor {
  const added = gradient.shape.length - shape.length;
  const axes = [...gradient.shape.keys()].filter(
    (axis) => gradient.shape[axis] !== (shape[axis - added] ?? 1),
  );
  return reshape(axes.length > 0 ? sumOver(gradient, axes) : gradient, shape);
}

function binary(
  operator: string,
  rule: (gradient: Tensor, a: Tensor, b: Tensor, result: Tensor) => [Tensor, Tensor],
): (a: Operand, b: Operand) => Tensor {
  return (...operands) => {
    const [a, b] = operands.map((value) => (typeof value === 'number' ? scalar(value) : value));
    const result = emit(operator, [a, b], broadcast(a.shape, b.shape));
    return withGradient(result, [a, b], (gradient) => {
      const [forA, forB] = rule(gradient, a, b, result);
      return [sumTo(forA, a.shape), sumTo(forB, b.shape)];
    });
  };
}

function unary(
  operator: string,
  rule: (gradient: Tensor, result: Tensor, x: Tensor) => Tensor,
): (x: Tensor) => Tensor {
  return (x) => {
    const result = emit(operator, [x], x.shape);
    return withGradient(result, [x], (gradient) => [rule(gradient, result, x)]);
  };
}

/** `slope · x + intercept`, held between 0 and 1. It passes no gradient. */
export function ramp(x: Tensor, slope: number, intercept: number): Tensor {
  return emit('HardSigmoid', [x], x.shape, { alpha: { float: slope }, beta: { float: intercept } });
}

/** 1 where x > 0, else 0. A steep ramp is three times as fast as a comparison and a cast. */
function isPositive(x: Tensor): Tensor {
  return ramp(x, 1e30, 0);
}

type Binary = ReturnType<typeof binary>;
type Unary = ReturnType<typeof unary>;

export const add: Binary = binary('Add', (g) => [g, g]);
export const sub: Binary = binary('Sub', (g) => [g, mul(g, -1)]);
export const mul: Binary = binary('Mul', (g, a, b) => [mul(g, b), mul(g, a)]);
export const div: Binary = binary('Div', (g, _, b, y) => [div(g, b), mul(div(mul(g, y), b), -1)]);

/** In a tie the whole gradient goes to the first operand. */
export const maximum: Binary = binary('Max', (g, a, b) => {
  const forB = mul(g, isPositive(sub(b, a)));
  return [sub(g, forB), forB];
});

export const relu: Unary = unary('Relu', (g, y) => mul(g, isPositive(y)));
export function relu6(x: Tensor): Tensor {
  const y = emit('Clip', [x, scalar(0), scalar(6)], x.shape);
  return withGradient(y, [x], (g) => [mul(g, isPositive(mul(y, sub(6, y))))]);
}

export const sigmoid: Unary = unary('Sigmoid', (g, y) => mul(g, mul(y, sub(1, y))));
export const tanh: Unary = unary('Tanh', (g, y) => mul(g, sub(1, mul(y, y))));
export const sqrt: Unary = unary('Sqrt', (g, y) => div(mul(g, 0.5), y));
export const softplus: Unary = unary('Softplus', (g, _, x) => mul(g, sigmoid(x)));

export interface MatmulOptions {
  transposeA?: boolean;
  transposeB?: boolean;
  /** Added to the product, with broadcasting. */
  bias?: Tensor;
}

export function matmul(a: Tensor, b: Tensor, options: MatmulOptions = {}): Tensor {
  const { transposeA = false, transposeB = false, bias } = options;
  const [rows, innerA] = transposeA ? a.shape.toReversed() : a.shape;
  const [innerB, columns] = transposeB ? b.shape.toReversed() : b.shape;
  if (innerA !== innerB) throw new Error(`Cannot multiply [${a.shape}] by [${b.shape}].`);
  const inputs = bias ? [a, b, bias] : [a, b];
  const result = emit('Gemm', inputs, [rows, columns], {
    transA: { int: Number(transposeA) },
    transB: { int: Number(transposeB) },
  });
  return withGradient(result, inputs, (g) => [
    transposeA
      ? matmul(b, g, { transposeA: transposeB, transposeB: true })
      : matmul(g, b, { transposeB: !transposeB }),
    transposeB
      ? matmul(g, a, { transposeA: true, transposeB: transposeA })
      : matmul(a, g, { transposeA: !transposeA }),
    ...(bias ? [sumTo(g, bias.shape)] : []),
  ]);
}

function swapped(x: Tensor): Tensor {
  const last = x.shape.length - 1;
  return transpose(x, [...x.shape.keys()].toSpliced(last - 1, 2, last, last - 1));
}

/** A product of matrices for each entry of the leading axes. */
export function batchedMatmul(a: Tensor, b: Tensor): Tensor {
  const leading = (a.shape.length >= b.shape.length ? a : b).shape.slice(0, -2);
  const result = emit(
    'MatMul',
    [a, b],
    [...leading, a.shape[a.shape.length - 2], b.shape[b.shape.length - 1]],
  );
  return withGradient(result, [a, b], (g) => [
    sumTo(batchedMatmul(g, swapped(b)), a.shape),
    sumTo(batchedMatmul(swapped(a), g), b.shape),
  ]);
}
