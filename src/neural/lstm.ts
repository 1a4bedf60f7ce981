import { type Tensor, withGradient } from './graph.ts';
import { add, matmul, mul, ramp, sigmoid, sub, tanh } from './math.ts';
import { concat, slice, split, splitEvenly, transpose, zeros } from './shapes.ts';

interface Step {
  /** [x; 1; h], so one product gives all four gates with their biases. */
  stacked: Tensor;
  enter: Tensor;
  forget: Tensor;
  candidate: Tensor;
  emit: Tensor;
  /** The previous cell, and what the forget gate kept of it. The first step has neither. */
  memory?: { before: Tensor; kept: Tensor };
  cell: Tensor;
  squashed: Tensor;
  hidden: Tensor;
}

function forward(steps: readonly Tensor[], weights: Tensor): Step[] {
  const features = steps[0].shape[0];
  const ones = ramp(slice(steps[0], 0, 0, 1), 0, 1);
  const done: Step[] = [];
  for (const x of steps) {
    const last = done.at(-1);
    const stacked = concat(last ? [x, ones, last.hidden] : [x, ones], 0);
    const active = last ? weights : slice(weights, 1, 0, features + 1);
    const [i, f, g, o] = splitEvenly(matmul(active, stacked), 0, 4);
    const [enter, forget, candidate, emit] = [sigmoid(i), sigmoid(f), tanh(g), sigmoid(o)];
    const memory = last && { before: last.cell, kept: mul(forget, last.cell) };
    const cell = memory ? add(memory.kept, mul(enter, candidate)) : mul(enter, candidate);
    const squashed = tanh(cell);
    const hidden = mul(emit, squashed);
    done.push({ stacked, enter, forget, candidate, emit, memory, cell, squashed, hidden });
  }
  return done;
}

/**
 * The gradient of the gates before their activations, and of the previous cell. With
 * σ' = σ(1 − σ) and tanh' = 1 − tanh², arranged so that products are shared.
 */
function backwardStep(step: Step, dHidden: Tensor, dLaterCell?: Tensor): [Tensor, Tensor] {
  const { enter, forget, candidate, emit, memory, squashed } = step;
  const dSquashed = mul(dHidden, emit);
  const viaEmit = mul(dSquashed, squashed);
  const dOwnCell = sub(dSquashed, mul(viaEmit, squashed));
  const dCell = dLaterCell ? add(dOwnCell, dLaterCell) : dOwnCell;
  const dCandidate = mul(dCell, enter);
  const viaEnter = mul(dCandidate, candidate);
  const dEarlierCell = mul(dCell, forget);
  const gates = [
    sub(viaEnter, mul(viaEnter, enter)),
    mul(dEarlierCell, memory ? sub(memory.before, memory.kept) : 0),
    sub(dCandidate, mul(viaEnter, candidate)),
    sub(viaEmit, mul(viaEmit, emit)),
  ];
  return [concat(gates, 0), dEarlierCell];
}

/**
 * The last hidden state [units, batch] of an LSTM run from zero over `steps` [features, batch].
 * `weights` is [4 × units, features + 1 + units]: rows are the input, forget, cell and output
 * gates; columns are the input weights, the bias and the recurrent weights.
 */
export function lastHiddenState(steps: readonly Tensor[], weights: Tensor): Tensor {
  const features = steps[0].shape[0];
  const units = weights.shape[0] / 4;
  const done = forward(steps, weights);

  return withGradient(done[done.length - 1].hidden, [weights, ...steps], (gradient) => {
    const transposed = transpose(weights);
    const dSteps: Tensor[] = [];
    const dAllGates: Tensor[] = [];
    let dHidden = gradient;
    let dCell: Tensor | undefined;
    for (const step of done.toReversed()) {
      const [dGates, dEarlierCell] = backwardStep(step, dHidden, dCell);
      dAllGates.unshift(dGates);
      if (step.memory) {
        const [dStep, , dEarlier] = split(matmul(transposed, dGates), 0, [features, 1, units]);
        dSteps.unshift(dStep);
        [dHidden, dCell] = [dEarlier, dEarlierCell];
      } else dSteps.unshift(matmul(slice(transposed, 0, 0, features), dGates));
    }
    // One product over all time steps gives the weights' gradient.
    const stacked = done.map((step) =>
      step.memory ? step.stacked : concat([step.stacked, zeros(gradient.shape)], 0),
    );
    return [matmul(concat(dAllGates, 1), concat(stacked, 1), { transposeB: true }), ...dSteps];
  });
}
