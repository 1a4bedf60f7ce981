// Images are [batch, channels, height, width].
import { constant, emit, integers, type Tensor, withGradient } from './graph.ts';
import { batchedMatmul, div, matmul } from './math.ts';
import { concat, reshape, slice, sumOver, transpose } from './shapes.ts';

interface Geometry {
  stride: number;
  /** Zeros added before and after, on both axes. */
  padding: [number, number];
  groups: number;
}

function attributes(
  { stride, padding: [before, after], groups }: Geometry,
  dilation = 1,
): Parameters<typeof emit>[3] {
  return {
    strides: { ints: [stride, stride] },
    dilations: { ints: [dilation, dilation] },
    pads: { ints: [before, before, after, after] },
    group: { int: groups },
  };
}

function conv(x: Tensor, kernels: Tensor, geometry: Geometry, dilation = 1, bias?: Tensor): Tensor {
  const reach = dilation * (kernels.shape[2] - 1) + 1;
  const side =
    Math.floor((x.shape[2] + geometry.padding[0] + geometry.padding[1] - reach) / geometry.stride) + 1;
  return emit(
    'Conv',
    [x, kernels, ...(bias ? [bias] : [])],
    [x.shape[0], kernels.shape[0], side, side],
    attributes(geometry, dilation),
  );
}

function pointwiseGradients(x: Tensor, kernels: Tensor, gradient: Tensor): Tensor[] {
  const flat = (image: Tensor): Tensor =>
    reshape(image, [image.shape[0], image.shape[1], image.shape[2] ** 2]);
  const dx = batchedMatmul(transpose(reshape(kernels, kernels.shape.slice(0, 2))), flat(gradient));
  const dKernels = sumOver(batchedMatmul(flat(gradient), transpose(flat(x), [0, 2, 1])), [0]);
  return [reshape(dx, x.shape), reshape(dKernels, kernels.shape)];
}

/** The kernels' gradient is the input convolved with the output's gradient, spread out by the stride. */
function kernelGradient(x: Tensor, gradient: Tensor, size: number, geometry: Geometry): Tensor {
  const swapped = (of: Tensor): Tensor => transpose(of, [1, 0, 2, 3]);
  const wide = conv(swapped(x), swapped(gradient), { ...geometry, stride: 1 }, geometry.stride);
  return swapped(slice(slice(wide, 2, 0, size), 3, 0, size));
}

/**
 * For each row of the kernel, one small product of matrices pairs every column of the gradient
 * with every column of the input; the taps are sums along its diagonals. That does far more
 * arithmetic than a grouped convolution, and still takes less time.
 */
function depthwiseKernelGradient(
  x: Tensor,
  gradient: Tensor,
  size: number,
  { stride, padding: [before, after] }: Geometry,
): Tensor {
  const [batch, channels, side] = gradient.shape;
  const wide = x.shape[3];
  const byChannel = (of: Tensor): Tensor => transpose(of, [1, 0, 2, 3]);
  const padded = emit(
    'Pad',
    [byChannel(x), integers([0, 0, before, 0, 0, 0, after, 0])],
    [channels, batch, wide + before + after, wide],
  );
  const columns = transpose(reshape(byChannel(gradient), [channels, batch * side, side]), [0, 2, 1]);
  const diagonals = new Float32Array(size * side * wide).map((_, i) => {
    const [tap, out, into] = [Math.floor(i / (side * wide)), Math.floor(i / wide) % side, i % wide];
    return Number(into === out * stride + tap - before);
  });
  const rows = Array.from({ length: size }, (_, row) => {
    const bounds = [[row], [row + (side - 1) * stride + 1], [2], [stride]].map(integers);
    const shifted = reshape(emit('Slice', [padded, ...bounds], [channels, batch, side, wide]), [
      channels,
      batch * side,
      wide,
    ]);
    const pairs = reshape(batchedMatmul(columns, shifted), [channels, side * wide]);
    return matmul(pairs, constant(diagonals, [size, side * wide]), { transposeB: true });
  });
  return reshape(concat(rows, 1), [channels, 1, size, size]);
}

function inputGradient(x: Tensor, kernels: Tensor, gradient: Tensor, geometry: Geometry): Tensor {
  if (geometry.stride > 1 || geometry.groups === 1)
    return emit('ConvTranspose', [gradient, kernels], x.shape, attributes(geometry));
  const backwards = [
    [-1, -1],
    [-9999, -9999],
    [2, 3],
    [-1, -1],
  ].map(integers);
  return conv(gradient, emit('Slice', [kernels, ...backwards], kernels.shape), geometry);
}

/**
 * A convolution of square images with TensorFlow's "same" padding. `kernels` is [out, in, size,
 * size], or [channels, 1, size, size] for a depthwise one.
 */
export function conv2d(x: Tensor, kernels: Tensor, bias: Tensor, stride = 1): Tensor {
  const [side, size] = [x.shape[2], kernels.shape[2]];
  const padding = Math.max(0, (Math.ceil(side / stride) - 1) * stride + size - side);
  const geometry: Geometry = {
    stride,
    padding: [padding >> 1, padding - (padding >> 1)],
    groups: x.shape[1] / kernels.shape[1],
  };
  return withGradient(conv(x, kernels, geometry, 1, bias), [x, kernels, bias], (gradient) => [
    ...(size === 1 && stride === 1
      ? pointwiseGradients(x, kernels, gradient)
      : [
          inputGradient(x, kernels, gradient, geometry),
          (geometry.groups > 1 ? depthwiseKernelGradient : kernelGradient)(x, gradient, size, geometry),
        ]),
    reshape(sumOver(sumOver(gradient, [2, 3]), [0]), bias.shape),
  ]);
}

/** The mean of each channel: [batch, channels]. */
export function meanOverPixels(x: Tensor): Tensor {
  const [batch, channels, side] = x.shape;
  const pooled = withGradient(emit('GlobalAveragePool', [x], [batch, channels, 1, 1]), [x], (gradient) => [
    emit('Expand', [div(gradient, side * side), integers(x.shape)], x.shape),
  ]);
  return reshape(pooled, [batch, channels]);
}
