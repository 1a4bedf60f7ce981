import { adamRates, adamStep } from './adam.ts';
import { gradients } from './gradients.ts';
import { ANY_BATCH, emitMany, input, inputsBehind, type Tensor } from './graph.ts';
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

const CARRIED = ['parameters', 'momentum', 'energy', 'statistics'] as const;

/**
 * Forward pass, backward pass and Adam as one graph, looped over as many batches as it is given:
 * handing the state to JavaScript after every step costs a small network much of its time. It
 * takes the input `labels` too.
 */
export function compileTraining(network: Network, loss: Loss, batch: number): Uint8Array {
  const { output, parameters, statistics, penalties } = trace(network, { batch, training: true });
  const total = [loss(output, input('labels', output.shape)), ...penalties].reduce((a, b) => add(a, b));
  const next = { ...adamStep(parameters, gradients(total, [parameters])[0]), statistics };
  const outputs = {
    ...Object.fromEntries(CARRIED.map((name) => [`stepped_${name}`, next[name]])),
    step_loss: total,
  };
  const read = new Map(
    inputsBehind(Object.values(outputs)).map((tensor) => [String(tensor.node.inputName), tensor]),
  );
  const fed = [...read.keys()].filter((name) => !CARRIED.some((carried) => carried === name));
  const inputs = [...CARRIED, ...fed].map((name) => read.get(name) as Tensor);
  const results = emitMany(
    'Scan',
    [...CARRIED, ...fed].map((name, i) =>
      input(name, i < CARRIED.length ? inputs[i].shape : [ANY_BATCH, ...inputs[i].shape]),
    ),
    [...CARRIED.map((name) => next[name].shape), [ANY_BATCH]],
    { body: { graph: { inputs, outputs } }, num_scan_inputs: { int: fed.length } },
  );
  return toOnnx(Object.fromEntries([...CARRIED, 'loss'].map((name, i) => [`next_${name}`, results[i]])));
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

/** Takes one step for each of the `count` batches that follow one another in `batches`. */
export async function trainSteps(
  session: Session,
  { steps, loss: _, ...state }: TrainingState,
  batches: Values,
  count: number,
  learningRate: number,
): Promise<TrainingState> {
  const next = await session.run({ ...batches, ...state, ...adamRates(learningRate, steps, count) });
  const loss = next.next_loss[count - 1];
  if (!Number.isFinite(loss)) throw new Error('Training diverged. Lower --learning-rate.');
  return {
    parameters: next.next_parameters,
    statistics: next.next_statistics,
    momentum: next.next_momentum,
    energy: next.next_energy,
    steps: steps + count,
    loss,
  };
}
