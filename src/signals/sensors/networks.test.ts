import { expect, test } from 'vitest';
import { expectClose, sequence } from '../../../e2e/support/numbers.ts';
import { range } from '../../core/numbers.ts';
import { Random } from '../../core/random.ts';
import { compileScoring, compileTraining, startTraining, trainSteps } from '../../neural/compile.ts';
import { trainEpochs } from '../../neural/epochs.ts';
import { crossEntropy } from '../../neural/layers.ts';
import { initialWeights } from '../../neural/network.ts';
import { loadRuntime } from '../../neural/runtime.node.ts';
import pytorch from './fixtures/pytorch.json' with { type: 'json' };
import { ARCHITECTURES, sensorNetwork } from './networks.ts';
import { trainOptions } from './options.ts';

const runtime = loadRuntime();
const batch = (i) => ({
  windows: sequence(64 * 275, 100 + i).map((x) => 2 * x),
  labels: sequence(64, 200 + i).map((x) => Number(x > 0)),
});

test.each(ARCHITECTURES)(
  '%s matches PyTorch: forward, five steps of Adam, and forward again',
  async (architecture) => {
    const expected = pytorch[architecture];
    const network = sensorNetwork(architecture, 11, trainOptions.parse({}));
    const { parameters, statistics } = initialWeights(network, new Random(1));
    const score = async (weights) =>
      (
        await (
          await runtime.open(compileScoring(network, weights))
        ).run({ windows: batch(0).windows.subarray(0, 8 * 275) })
      ).output;
    expect(parameters.length).toBe(expected.parameters);

    let state = startTraining({
      parameters: sequence(parameters.length, 12345).map((x) => 0.15 * x),
      statistics,
    });
    expectClose(await score(state), expected.before, 1e-6);
    const session = await runtime.open(compileTraining(network, crossEntropy, 64));
    for (const steps of [[0], [1], [2, 3, 4]]) {
      const joined = (name) => Float32Array.from(steps.flatMap((step) => [...batch(step)[name]]));
      state = await trainSteps(
        session,
        state,
        { windows: joined('windows'), labels: joined('labels') },
        steps.length,
        1e-3,
      );
      expect(state.loss).toBeCloseTo(expected.losses[steps.at(-1)], 5);
    }
    expectClose(await score(state), expected.after, 2e-5);
  },
);

test('an epoch visits every row, in full batches', async () => {
  const network = sensorNetwork('cnn', 1, { filters: 2, kernel: 3, pool: 2, dense: [], l2: 0 });
  const session = await runtime.open(compileTraining(network, crossEntropy, 4));
  const seen = [];
  const batchOf = (rows) =>
    seen.push(...rows) && { windows: sequence(25 * rows.length, 1), labels: new Float32Array(rows.length) };
  await trainEpochs(session, initialWeights(network, new Random(1)), range(10), batchOf, {
    batch: 4,
    learningRate: 1e-3,
    random: new Random(1),
  }).next();
  expect([seen.length, new Set(seen).size]).toEqual([12, 10]);
});
