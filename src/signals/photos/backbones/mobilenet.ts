import { conv2d, meanOverPixels } from '../../../neural/convolution.ts';
import type { Tensor } from '../../../neural/graph.ts';
import { add, relu6 } from '../../../neural/math.ts';
import { frozen, type StoredTensor, type TensorStore } from '../../../neural/safetensors.ts';
import { reshape } from '../../../neural/shapes.ts';
import type { Backbone } from './backbone.ts';

const STRIDES = [2, 1, 2, 1, 1, 2, 1, 1, 1, 1, 1, 1, 2, 1, 1, 1];
/** The stem, and the inverted residuals. The last 1 × 1 convolution belongs to the last of them. */
const BLOCKS = STRIDES.length + 1;

/** A convolution with its batch norm folded in, so the norm's statistics stay frozen in fine-tuning. */
function folded(store: TensorStore, name: string, epsilon: number): StoredTensor[] {
  const { shape, values } = store(`${name}.convolution.weight`);
  const [scale, shift, mean, variance] = ['weight', 'bias', 'running_mean', 'running_var'].map(
    (part) => store(`${name}.normalization.${part}`).values,
  );
  const gain = scale.map((value, i) => value / Math.sqrt(variance[i] + epsilon));
  const size = values.length / gain.length;
  for (let i = 0; i < values.length; i++) values[i] *= gain[Math.floor(i / size)];
  return [
    { shape, values },
    { shape: [gain.length], values: shift.map((value, i) => value - mean[i] * gain[i]) },
  ];
}

/** MobileNetV2 (Sandler et al., 2018), in the layout of Hugging Face's `mobilenet_v2`. */
export function mobileNet(store: TensorStore, epsilon: number): Backbone {
  return {
    scale: { mean: [0.5, 0.5, 0.5], deviation: [0.5, 0.5, 0.5] },
    blocks: BLOCKS,
    see(context, pixels, tuned) {
      const layer = (block: number, name: string, x: Tensor, stride = 1): Tensor => {
        const [kernels, bias] = folded(store, name, epsilon).map((stored) =>
          block < BLOCKS - tuned
            ? frozen(stored)
            : context.parameter(stored.shape, (_, i) => stored.values[i]),
        );
        return conv2d(x, kernels, bias, stride);
      };
      const block = (index: number, name: string, first: string, x: Tensor, strides: number[]): Tensor => {
        const expanded = relu6(layer(index, `${name}.${first}`, x, strides[0]));
        const y = layer(
          index,
          `${name}.reduce_1x1`,
          relu6(layer(index, `${name}.conv_3x3`, expanded, strides[1])),
        );
        return `${y.shape}` === `${x.shape}` ? add(x, y) : y;
      };
      const stem = block(0, 'conv_stem', 'first_conv', pixels, [2, 1]);
      const body = STRIDES.reduce(
        (x, stride, i) => block(i + 1, `layer.${i}`, 'expand_1x1', x, [1, stride]),
        stem,
      );
      const map = relu6(layer(BLOCKS - 1, 'conv_1x1', body));
      return {
        features: meanOverPixels(map),
        cells: reshape(map, [map.shape[0], map.shape[1], map.shape[2] ** 2]),
      };
    },
  };
}
