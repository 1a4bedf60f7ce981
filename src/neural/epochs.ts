import { type Rows, range } from '../core/numbers.ts';
import type { Random } from '../core/random.ts';
import { startTraining, trainSteps } from './compile.ts';
import type { Weights } from './network.ts';
import type { Session, Values } from './runtime.ts';

export interface Schedule {
  batch: number;
  learningRate: number;
  random: Random;
  /** Called now and then with the number of epochs done, fractions included. */
  onProgress?: (epochs: number) => void;
}

export const STEPS_PER_SNAPSHOT = 8;

function addInto(total: Float32Array, values: Float32Array, weight: number): void {
  for (let i = 0; i < total.length; i++) total[i] += weight * values[i];
}

/**
 * Trains without end on `rows`, in a new order each epoch. `batchOf` gets several batches at once.
 * After each epoch it yields the mean of that epoch's weights, which is steadier than the last
 * (Izmailov et al., 2018). The last batch of an epoch is topped up from the first.
 */
export async function* trainEpochs(
  session: Session,
  initial: Weights,
  rows: Rows,
  batchOf: (rows: Rows) => Values,
  schedule: Schedule,
): AsyncGenerator<Weights, never> {
  const { batch, learningRate, random } = schedule;
  const steps = Math.ceil(rows.length / batch);
  const order = rows.slice();
  let state = startTraining(initial);
  for (let epoch = 0; ; epoch++) {
    random.shuffle(order);
    const average = {
      parameters: new Float32Array(initial.parameters.length),
      statistics: new Float32Array(initial.statistics.length),
    };
    for (let step = 0; step < steps; step += STEPS_PER_SNAPSHOT) {
      const count = Math.min(STEPS_PER_SNAPSHOT, steps - step);
      const picked = range(count * batch).map((slot) => order[(step * batch + slot) % order.length]);
      state = await trainSteps(session, state, batchOf(picked), count, learningRate);
      addInto(average.parameters, state.parameters, count / steps);
      addInto(average.statistics, state.statistics, count / steps);
      schedule.onProgress?.(epoch + (step + count) / steps);
    }
    yield average;
  }
}
