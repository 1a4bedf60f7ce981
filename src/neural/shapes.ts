import {
  ANY_BATCH,
  emit,
  emitMany,
  integers,
  type Shape,
  sizeOf,
  type Tensor,
  withGradient,
  withGradients,
} from './graph.ts';

function resized(shape: Shape, axis: number, length: number): Shape {
  return shape.map((old, index) => (index === axis ? length : old));
}

export function reshape(x: Tensor, shape: Shape): Tensor {
  if (sizeOf(shape) !== sizeOf(x.shape)) {
    throw new Error(`Cannot reshape [${x.shape}] to [${shape}].`);
  }
  if (`${shape}` === `${x.shape}`) return x;
  const result = emit('Reshape', [x, integers(shape)], shape);
  return withGradient(result, [x], (gradient) => [reshape(gradient, x.shape)]);
}

/** Joins every axis after the first: [features, time, batch] to [features, time × batch]. */
export function asMatrix(x: Tensor): Tensor {
  return reshape(x, [x.shape[0], sizeOf(x.shape.slice(1))]);
}

export function transpose(x: Tensor, order: Shape = [1, 0]): Tensor {
  const shape = order.map((axis) => x.shape[axis]);
  const inverse = order.map((_, axis) => order.indexOf(axis));
  const result = emit('Transpose', [x], shape, { perm: { ints: order } });
  return withGradient(result, [x], (gradient) => [transpose(gradient, inverse)]);
}

export function concat(parts: readonly Tensor[], axis: number): Tensor {
  if (parts.length === 1) return parts[0];
  const lengths = parts.map((part) => part.shape[axis]);
  const total = lengths.includes(ANY_BATCH) ? ANY_BATCH : lengths.reduce((a, b) => a + b);
  const shape = resized(parts[0].shape, axis, total);
  const result = emit('Concat', parts, shape, { axis: { int: axis } });
  return withGradient(result, parts, (gradient) => split(gradient, axis, lengths));
}

export function split(x: Tensor, axis: number, lengths: Shape): Tensor[] {
  const shapes = lengths.map((length) => resized(x.shape, axis, length));
  const parts = emitMany('Split', [x, integers(lengths)], shapes, { axis: { int: axis } });
  return withGradients(parts, [x], (gradients) => [concat(gradients, axis)]);
}

export function splitEvenly(x: Tensor, axis: number, count: number): Tensor[] {
  const length = x.shape[axis] === ANY_BATCH ? ANY_BATCH : x.shape[axis] / count;
  const shapes = Array<Shape>(count).fill(resized(x.shape, axis, length));
  const parts = emitMany('Split', [x], shapes, {
    axis: { int: axis },
    num_outputs: { int: count },
  });
  return withGradients(parts, [x], (gradients) => [concat(gradients, axis)]);
}

export function zeros(shape: Shape): Tensor {
  return emit('ConstantOfShape', [integers(shape)], shape);
}

export function slice(x: Tensor, axis: number, start: number, end: number): Tensor {
  const bounds = [integers([start]), integers([end]), integers([axis])];
  const result = emit('Slice', [x, ...bounds], resized(x.shape, axis, end - start));
  return withGradient(result, [x], (gradient) => {
    const margin = (length: number): Tensor[] => (length > 0 ? [zeros(resized(x.shape, axis, length))] : []);
    return [concat([...margin(start), gradient, ...margin(x.shape[axis] - end)], axis)];
  });
}

/** Sums over `axes`, which stay in the shape with length 1. */
export function sumOver(x: Tensor, axes: Shape): Tensor {
  const shape = x.shape.map((length, axis) => (axes.includes(axis) ? 1 : length));
  const result = emit('ReduceSum', [x, integers(axes)], shape);
  return withGradient(result, [x], (gradient) => [emit('Expand', [gradient, integers(x.shape)], x.shape)]);
}

export function sumAll(x: Tensor): Tensor {
  return reshape(sumOver(x, [...x.shape.keys()]), []);
}
