import { adamRates, adamStep } from './adam.ts';
import { gradients } from './gradients.ts';
import { ANY_BATCH, input, type Tensor } from './graph.ts';
import { add } from './math.ts';
import { type Network, trace, type Weights } from './network.ts';
import { toOnnx } from './onnx.ts';
import type { Session, Values } from './runtime.ts';

export type Loss = (output: Tensor, labels: Tensor) => Tensor;

/** Everything that training carries from one step to the next. */
export interface TrainingState extends Weights {
  momentum: Float32Array;
  energy: Float32Array;
  steps: number;
  /** Of the last batch, before its update. */
  loss: number;
}

/** Forward pass, backward pass and Adam as one graph. It takes the input `labels` too. */
export function compileTraining(network: Network, loss: Loss, batch: number): Uint8Array {
  const { output, parameters, statistics, penalties } = trace(network, { batch, training: true });
  const total = [loss(output, input('labels', output.shape)), ...penalties].reduce((a, b) => add(a, b));
  const next = adamStep(parameters, gradients(total, [parameters])[0]);
  return toOnnx({
    loss: total,
    nextParameters: next.parameters,
    nextMomentum: next.momentum,
    nextEnergy: next.energy,
    nextStatistics: statistics,
  });
}

/** A graph for batches of any size. Without `frozen` weights it takes them as inputs. */
export function compileScoring(network: Network, frozen?: Weights): Uint8Array {
  const { output, exposed } = trace(network, { batch: ANY_BATCH, training: false, frozen });
  return toOnnx({ output, ...exposed });
}

export function startTraining(weights: Weights): TrainingState {
  const zeros = new Float32Array(weights.parameters.length);
  return { ...weights, momentum: zeros, energy: zeros, steps: 0, loss: Number.NaN };
}

export async function trainStep(
  session: Session,
  { steps, loss: _, ...state }: TrainingState,
  batch: Values,
  learningRate: number,
): Promise<TrainingState> {
  const next = await session.run({ ...batch, ...state, ...adamRates(learningRate, steps + 1) });
  if (!Number.isFinite(next.loss[0])) throw new Error('Training diverged. Lower --learning-rate.');
  return {
    parameters: next.nextParameters,
    statistics: next.nextStatistics,
    momentum: next.nextMomentum,
    energy: next.nextEnergy,
    steps: steps + 1,
    loss: next.loss[0],
  };
}
