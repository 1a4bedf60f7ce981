import { sum } from '../core/numbers.ts';
import type { Random } from '../core/random.ts';
import { constant, input, type Shape, sizeOf, type Tensor } from './graph.ts';
import { concat, reshape, split } from './shapes.ts';

export type Initialiser = (random: Random, index: number) => number;

/** What a layer may ask of the network around it. */
export interface Context {
  readonly training: boolean;
  /** A value that the optimiser learns. */
  parameter(shape: Shape, initialise: Initialiser): Tensor;
  /** A value that a layer keeps up to date itself, through `update`. */
  statistic(shape: Shape, initialise: Initialiser): Tensor;
  update(statistic: Tensor, value: Tensor): void;
  /** Adds a scalar to the training loss. */
  penalise(penalty: Tensor): void;
  /** Makes a value one more output of the scoring graph. */
  expose(name: string, value: Tensor): void;
}

export interface Network {
  /** The shape of one example of each input. The batch becomes the first axis. */
  readonly inputs: Readonly<Record<string, Shape>>;
  /** Returns [batch, outputs]. */
  readonly forward: (context: Context, inputs: Record<string, Tensor>) => Tensor;
}

/** Each is flat, in the order in which the layers asked for their values. */
export interface Weights {
  parameters: Float32Array;
  statistics: Float32Array;
}

type Kind = keyof Weights;
type Layout = Record<Kind, { shape: Shape; initialise: Initialiser }[]>;

export interface Traced {
  output: Tensor;
  /** The flat tensor of all parameters. */
  parameters: Tensor;
  /** The flat tensor of all statistics after this batch. */
  statistics: Tensor;
  penalties: Tensor[];
  exposed: Record<string, Tensor>;
}

function inputsOf(network: Network, batch: number): Record<string, Tensor> {
  const entries = Object.entries(network.inputs);
  return Object.fromEntries(entries.map(([name, shape]) => [name, input(name, [batch, ...shape])]));
}

function layoutOf(network: Network): Layout {
  // One unused statistic, as a runtime may refuse an empty tensor.
  const layout: Layout = { parameters: [], statistics: [{ shape: [1], initialise: () => 0 }] };
  const record = (kind: Kind) => (shape: Shape, initialise: Initialiser) => {
    layout[kind].push({ shape, initialise });
    return input(kind, shape);
  };
  const context: Context = {
    training: false,
    parameter: record('parameters'),
    statistic: record('statistics'),
    update: () => undefined,
    penalise: () => undefined,
    expose: () => undefined,
  };
  network.forward(context, inputsOf(network, 1));
  return layout;
}

export function initialWeights(network: Network, random: Random): Weights {
  const layout = layoutOf(network);
  const fill = (kind: Kind): Float32Array => {
    const values = new Float32Array(sum(layout[kind].map(({ shape }) => sizeOf(shape))));
    let filled = 0;
    for (const { shape, initialise } of layout[kind]) {
      for (let index = 0, size = sizeOf(shape); index < size; index++)
        values[filled++] = initialise(random, index);
    }
    return values;
  };
  return { parameters: fill('parameters'), statistics: fill('statistics') };
}

/** Builds the network's graph. Its weights are two more inputs, unless `frozen` gives them. */
export function trace(
  network: Network,
  options: { batch: number; training: boolean; frozen?: Weights },
): Traced {
  const layout = layoutOf(network);
  const unpack = (kind: Kind): [Tensor, Tensor[]] => {
    const sizes = layout[kind].map(({ shape }) => sizeOf(shape));
    const shape = [sizes.reduce((a, b) => a + b, 0)];
    const flat = options.frozen ? constant(options.frozen[kind], shape) : input(kind, shape);
    if (sizes.length === 0) return [flat, []];
    return [flat, split(flat, 0, sizes).map((part, i) => reshape(part, layout[kind][i].shape))];
  };
  const [parameters, parameterParts] = unpack('parameters');
  const [, statistics] = unpack('statistics');
  const penalties: Tensor[] = [];
  const exposed: Record<string, Tensor> = {};
  let parametersTaken = 0;
  let statisticsTaken = 1;
  const context: Context = {
    training: options.training,
    parameter: () => parameterParts[parametersTaken++],
    statistic: () => statistics[statisticsTaken++],
    update: (statistic, value) => {
      statistics[statistics.indexOf(statistic)] = value;
    },
    penalise: (penalty) => penalties.push(penalty),
    expose: (name, value) => {
      exposed[name] = value;
    },
  };
  const output = network.forward(context, inputsOf(network, options.batch));
  const flatStatistics = statistics.map((part) => reshape(part, [sizeOf(part.shape)]));
  return { output, parameters, statistics: concat(flatStatistics, 0), penalties, exposed };
}
