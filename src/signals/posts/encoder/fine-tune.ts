import { range } from '../../../core/numbers.ts';
import type { Random } from '../../../core/random.ts';
import { compileScoring, compileTraining, startTraining, trainSteps } from '../../../neural/compile.ts';
import { maskedCrossEntropy } from '../../../neural/layers.ts';
import type { Network, Weights } from '../../../neural/network.ts';
import type { Runtime } from '../../../neural/runtime.ts';
import { OUTPUTS, ROW } from './bert.ts';
import { inputsFor, pack } from './packing.ts';

export interface Tuning {
  epochs: number;
  /** Rows of word pieces in one step. */
  batch: number;
  learningRate: number;
}

const WARM_UP = 0.1;

/**
 * Returns the scoring graph. `targets` has each post's outputs, with −1 for one that does not apply. The
 * learning rate rises for a tenth of the steps and then falls to nothing.
 */
export async function fineTune(
  { network, weights }: { network: Network; weights: Weights },
  { pieces, targets }: { pieces: number[][]; targets: number[][] },
  { epochs, batch, learningRate }: Tuning,
  { runtime, random, onProgress }: { runtime: Runtime; random: Random; onProgress: (share: number) => void },
): Promise<Uint8Array> {
  const rows = Array.from({ length: epochs }, () =>
    random.shuffle(pack(random.shuffle(range(pieces.length)), pieces)),
  ).flat();
  const steps = Math.ceil(rows.length / batch);
  const session = await runtime.open(compileTraining(network, maskedCrossEntropy, batch));
  let state = startTraining(weights);
  for (let step = 0; step < steps; step++) {
    const own = Array.from({ length: batch }, (_, slot) => rows[step * batch + slot] ?? []);
    const [inputs, starts] = inputsFor(own, pieces);
    const labels = new Float32Array(batch * ROW * OUTPUTS).fill(-1);
    for (const [post, start] of starts) labels.set(targets[post], start);
    const share = Math.min(1, (step + 1) / (WARM_UP * steps), (steps - step) / ((1 - WARM_UP) * steps));
    state = await trainSteps(session, state, { ...inputs, labels }, 1, share * learningRate);
    onProgress((step + 1) / steps);
  }
  await session.release();
  return compileScoring(network, state);
}
