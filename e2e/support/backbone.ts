import { Random } from '../../src/core/random.ts';
import { folderWith } from './files.ts';

/** A very narrow MobileNetV2 with seeded weights, so that tests need no download. */
export function tinyBackbone(seed = 1) {
  const random = new Random(seed);
  const tensors = {};
  const layer = (name, out, inputs, size, gain = 2) => {
    const fill = (count, value) => new Float32Array(count).map(value);
    const deviation = Math.sqrt(gain / (inputs * size * size));
    tensors[`${name}.convolution.weight`] = [
      [out, inputs, size, size],
      fill(out * inputs * size * size, () => random.normal(0, deviation)),
    ];
    for (const [part, centre] of Object.entries({ weight: 1, bias: 0.1, running_mean: 0, running_var: 1 })) {
      tensors[`${name}.normalization.${part}`] = [[out], fill(out, () => random.normal(centre, 0.05))];
    }
  };
  for (const name of ['conv_stem', ...Array.from({ length: 16 }, (_, i) => `layer.${i}`)]) {
    if (name === 'conv_stem') layer(`${name}.first_conv`, 8, 3, 3);
    else layer(`${name}.expand_1x1`, 8, 8, 1);
    layer(`${name}.conv_3x3`, 8, 1, 3);
    layer(`${name}.reduce_1x1`, 8, 8, 1, /stem|\.(0|2|5|12)$/.test(name) ? 2 : 0.05);
  }
  layer('conv_1x1', 64, 8, 1);

  let offset = 0;
  const entries = Object.entries(tensors).map(([name, [shape, values]]) => {
    offset += values.byteLength;
    return [name, { dtype: 'F32', shape, data_offsets: [offset - values.byteLength, offset] }];
  });
  const header = Buffer.from(JSON.stringify(Object.fromEntries(entries)));
  const parts = [
    BigUint64Array.of(BigInt(header.length)),
    ...Object.values(tensors).map(([, values]) => values),
  ].map(({ buffer }) => Buffer.from(buffer));
  const config = {
    model_type: 'mobilenet_v2',
    layer_norm_eps: 0.001,
    tf_padding: true,
    hidden_act: 'relu6',
    output_stride: 32,
  };
  return folderWith({
    'config.json': JSON.stringify(config),
    'model.safetensors': Buffer.concat(parts.toSpliced(1, 0, header)),
  });
}
