import { Random } from '../dist/core/random.js';
import { compileTraining, startTraining, trainSteps } from '../dist/neural/compile.js';
import { maskedCrossEntropy } from '../dist/neural/layers.js';
import { initialWeights } from '../dist/neural/network.js';
import { loadRuntime } from '../dist/neural/runtime.node.js';
import { loadBackbone } from '../dist/signals/photos/backbones/load.node.js';
import { wholeNetwork } from '../dist/signals/photos/quiteye.js';

const random = new Random(1);
const noise = (count, size) => new Float32Array(count).map(() => random.uniform(-size, size));
const backbone = await loadBackbone(process.argv[2]);
const projection = { weights: noise(128 * 1280, 0.01), bias: noise(128, 0.01) };
const network = wholeNetwork(backbone, backbone.blocks, {
  projection,
  contextColumns: 0,
  width: 64,
  outputs: 4,
});
const session = await loadRuntime().open(compileTraining(network, maskedCrossEntropy, 8));
const batch = {
  pixels: noise(8 * 3 * 224 * 224, 1),
  keep: new Float32Array(8 * 64).fill(1),
  labels: new Float32Array(32).fill(1),
};
let state = startTraining(initialWeights(network, random));
let started = 0;
for (let step = 0; step < 8; step++) {
  if (step === 2) started = performance.now();
  state = await trainSteps(session, state, batch, 1, 1e-5);
}
console.log((performance.now() - started) / 6000);
