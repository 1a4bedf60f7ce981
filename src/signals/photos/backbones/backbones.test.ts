import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tinyBackbone } from '../../../../e2e/support/backbone.ts';
import { folderWith, hasShared, read, SHARED } from '../../../../e2e/support/files.ts';
import { expectClose, sequence } from '../../../../e2e/support/numbers.ts';
import { Random } from '../../../core/random.ts';
import { gradients } from '../../../neural/gradients.ts';
import { constant } from '../../../neural/graph.ts';
import { pretrainedFolder } from '../../../neural/hub.node.ts';
import { maskedCrossEntropy } from '../../../neural/layers.ts';
import { initialWeights, trace } from '../../../neural/network.ts';
import { toOnnx } from '../../../neural/onnx.ts';
import { loadRuntime } from '../../../neural/runtime.node.ts';
import dinoFeatures from '../fixtures/dinov2-small.json' with { type: 'json' };
import { squashed } from '../image.node.ts';
import { wholeNetwork } from '../quiteye.ts';
import { writePixels } from './backbone.ts';
import { loadBackbone } from './load.node.ts';

const MOBILENET = join(SHARED, 'models/mobilenet_v2_1.0_224');
const PATTERN = new Uint8Array(224 * 224 * 3).map((_, i) => {
  const [y, x, channel] = [Math.floor(i / 672), Math.floor(i / 3) % 224, i % 3];
  return x * (channel + 1) + Math.floor((y * y) / 16) + 40 * channel;
});

function pixelsOf(rgb, { scale }) {
  const pixels = new Float32Array(rgb.length);
  writePixels(rgb, scale, pixels);
  return pixels;
}

async function featuresOf(folder, rgb) {
  const backbone = await loadBackbone(folder);
  return (await (await loadRuntime().open(backbone.onnx)).run({ pixels: pixelsOf(rgb, backbone) })).output;
}

test.skipIf(!hasShared)('MobileNetV2 gives its reference features (needs ../shared)', async () => {
  const features = await featuresOf(MOBILENET, await squashed(join(MOBILENET, 'reference_input.png'), 224));
  expectClose(features, JSON.parse(read(MOBILENET, 'reference_output.json')).features, 1e-3);
});

test.runIf(process.env.UNLIT_TEST_HUB)(
  'DINOv2 from the hub matches Transformers (needs UNLIT_TEST_HUB=1)',
  async () => {
    expectClose(
      await featuresOf(await pretrainedFolder('facebook/dinov2-small', {}), PATTERN),
      dinoFeatures,
      1e-3,
    );
  },
);

test.for([
  ['a narrow network', tinyBackbone, 64],
  ['ImageNet’s', () => MOBILENET, 1280],
])(
  'the gradient of full fine-tuning matches finite differences all through %s',
  async ([, folder, size], { skip }) => {
    skip(size === 1280 && !hasShared, 'It needs ../shared.');
    const backbone = await loadBackbone(folder());
    const projection = {
      weights: sequence(4 * size, 77).map((x) => x / Math.sqrt(size)),
      bias: new Float32Array(4),
    };
    const network = wholeNetwork(backbone, backbone.blocks, {
      projection,
      contextColumns: 0,
      width: 16,
      outputs: 2,
    });
    const { output, parameters } = trace(network, { batch: 1, training: true });
    const loss = maskedCrossEntropy(output, constant([1, 0], [1, 2]));
    const session = await loadRuntime().open(toOnnx({ loss, gradient: gradients(loss, [parameters])[0] }));
    const inputs = {
      ...initialWeights(network, new Random(1)),
      pixels: pixelsOf(PATTERN, backbone),
      keep: new Float32Array(16).fill(1),
    };
    const { gradient } = await session.run(inputs);

    // Stretches that double in length, so that the small early layers get checks of their own.
    for (let from = 0, until = 200; from < gradient.length; from = until, until *= 2) {
      const slope = Math.sqrt(gradient.subarray(from, until).reduce((total, value) => total + value ** 2, 0));
      const step = 3e-4 / slope;
      const lossAt = async (sign) => {
        const moved = inputs.parameters.map((value, i) =>
          i >= from && i < until ? value + (sign * step * gradient[i]) / slope : value,
        );
        return (await session.run({ ...inputs, parameters: moved })).loss[0];
      };
      expect(((await lossAt(1)) - (await lossAt(-1))) / (2 * step) / slope).toBeCloseTo(1, 1);
    }
  },
);

test.each([
  [{ 'config.json': '{"model_type": "resnet"}', 'model.safetensors': '' }, 'unsupported model_type'],
  [
    {
      'config.json': () => read(tinyBackbone(), 'config.json'),
      'model.safetensors': Buffer.from('\x02\0\0\0\0\0\0\0{}'),
    },
    'no 32-bit tensor',
  ],
])('an unusable backbone is refused, never filled with random weights: %#', async (files, message) => {
  const folder = folderWith(
    Object.fromEntries(Object.entries(files).map(([name, own]) => [name, own.call ? own() : own])),
  );
  await expect(loadBackbone(folder)).rejects.toThrow(message);
});
