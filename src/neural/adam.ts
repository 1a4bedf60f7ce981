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

/** `step` counts from 1. */
export function adamRates(learningRate: number, step: number): Record<'rate' | 'floor', Float32Array> {
  const momentumScale = (1 - BETA_1) / (1 - BETA_1 ** step);
  const energyScale = Math.sqrt((1 - BETA_2) / (1 - BETA_2 ** step));
  return {
    rate: Float32Array.of((learningRate * momentumScale) / energyScale),
    floor: Float32Array.of(EPSILON / energyScale),
  };
}
