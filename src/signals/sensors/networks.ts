import type { Tensor } from '../../neural/graph.ts';
import { batchNorm, convolution, dense, lstm, maxPool, timeSteps } from '../../neural/layers.ts';
import { relu } from '../../neural/math.ts';
import type { Context, Network } from '../../neural/network.ts';
import { concat, transpose } from '../../neural/shapes.ts';
import { STEPS } from './windows.ts';

export const ARCHITECTURES = ['cnn', 'lstm', 'bilstm', 'cnn-lstm', 'cnn-bilstm'] as const;
export type Architecture = (typeof ARCHITECTURES)[number];

export interface NetworkShape {
  filters: number;
  kernel: number;
  pool: number;
  units: number;
  dense: number[];
  l2: number;
}

function convolved(
  context: Context,
  sequence: Tensor,
  { filters, kernel, pool, l2 }: NetworkShape,
): Tensor[] {
  const active = relu(convolution(context, sequence, { filters, width: kernel, l2 }));
  return maxPool(timeSteps(batchNorm(context, active)), pool);
}

/** The paper's five networks, from `windows` [batch, 25, columns] to log-odds [batch, 1]. */
export function sensorNetwork(architecture: Architecture, columns: number, shape: NetworkShape): Network {
  return {
    inputs: { windows: [STEPS, columns] },
    forward(context, { windows }) {
      const sequence = transpose(windows, [2, 1, 0]);
      const steps = architecture.startsWith('cnn')
        ? convolved(context, sequence, shape)
        : timeSteps(sequence);
      const summary =
        architecture === 'cnn'
          ? concat(steps, 0)
          : lstm(context, steps, shape.units, architecture.endsWith('bilstm') ? 2 : 1);
      const hidden = shape.dense.reduce((x, units) => relu(dense(context, x, units)), summary);
      return transpose(dense(context, hidden, 1));
    },
  };
}
