import { input, type Tensor } from './graph.ts';
import { add, div, mul, sqrt, sub } from './math.ts';

const BETA_1 = 0.9;
const BETA_2 = 0.999;
const EPSILON = 1e-8;

/**
 * One step of Adam (Kingma and Ba, 2015). The moments are kept without their factors (1 − β),
 * which `adamRates` folds into two scalars along with the bias corrections.
 */
export function adamStep(
  parameters: Tensor,
  gradient: Tensor,
): Record<'parameters' | 'momentum' | 'energy', Tensor> {
  const momentum = add(mul(input('momentum', gradient.shape), BETA_1), gradient);
  const energy = add(mul(input('energy', gradient.shape), BETA_2), mul(gradient, gradient));
  const direction = div(momentum, add(sqrt(energy), input('floor', [1])));
  return { parameters: sub(parameters, mul(direction, input('rate', [1]))), momentum, energy };
}

/** For each of the `count` steps that follow the `done` ones. */
export function adamRates(
  learningRate: number,
  done: number,
  count: number,
): Record<'rate' | 'floor', Float32Array> {
  const scale = (beta: number, index: number): number => (1 - beta) / (1 - beta ** (done + index + 1));
  const each = (value: (index: number) => number): Float32Array =>
    new Float32Array(count).map((_, index) => value(index));
  return {
    rate: each((index) => (learningRate * scale(BETA_1, index)) / Math.sqrt(scale(BETA_2, index))),
    floor: each((index) => EPSILON / Math.sqrt(scale(BETA_2, index))),
  };
}
