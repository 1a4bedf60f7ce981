import { type Derivation, reachable, scalar, type Tensor } from './graph.ts';
import { add } from './math.ts';
import { zeros } from './shapes.ts';

function derivationsOf(tensors: readonly Tensor[]): Derivation[] {
  return tensors.flatMap((tensor) => tensor.derivation ?? []);
}

/**
 * Reverse-mode differentiation: the gradient of a scalar `loss` for each of `targets`, as more
 * graph. Rules also build gradients that nobody asked for; `toOnnx` leaves those out.
 */
export function gradients(loss: Tensor, targets: readonly Tensor[]): Tensor[] {
  if (loss.shape.length > 0) throw new Error(`The loss must be a scalar, not [${loss.shape}].`);
  const known = new Map<Tensor, Tensor>([[loss, scalar(1)]]);
  const gradientOf = (tensor: Tensor): Tensor => known.get(tensor) ?? zeros(tensor.shape);
  const steps = reachable(derivationsOf([loss]), (step) => derivationsOf(step.inputs));
  for (const step of steps.toReversed()) {
    step.backward(step.outputs.map(gradientOf)).forEach((gradient, index) => {
      const earlier = known.get(step.inputs[index]);
      known.set(step.inputs[index], earlier ? add(earlier, gradient) : gradient);
    });
  }
  return targets.map(gradientOf);
}
