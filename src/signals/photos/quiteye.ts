import { type Projection, projected } from '../../learners/projection.ts';
import type { Tensor } from '../../neural/graph.ts';
import type { Context, Network } from '../../neural/network.ts';
import { type Backbone, SIDE } from './backbones/backbone.ts';
import { head } from './head.ts';

export interface HeadShape {
  projection: Projection;
  contextColumns: number;
  width: number;
  outputs: number;
}

function otherInputs({ contextColumns, width }: HeadShape): Network['inputs'] {
  return { keep: [width], ...(contextColumns > 0 ? { context: [contextColumns] } : {}) };
}

function fromFeatures(
  layers: Context,
  features: Tensor,
  inputs: Record<string, Tensor>,
  shape: HeadShape,
): Tensor {
  const embedding = projected(features, shape.projection);
  layers.expose('embedding', embedding);
  return head(layers, { ...inputs, embedding }, shape.width, shape.outputs);
}

/** From a backbone's `features` to log-odds. */
export function headNetwork(shape: HeadShape): Network {
  const { weights, bias } = shape.projection;
  return {
    inputs: { features: [weights.length / bias.length], ...otherInputs(shape) },
    forward: (layers, inputs) => fromFeatures(layers, inputs.features, inputs, shape),
  };
}

/** From `pixels` to log-odds. Its parameters are those of the last `tuned` blocks, then the head's. */
export function wholeNetwork(backbone: Backbone, tuned: number, shape: HeadShape): Network {
  return {
    inputs: { pixels: [3, SIDE, SIDE], ...otherInputs(shape) },
    forward(layers, inputs) {
      const { features, cells } = backbone.see(layers, inputs.pixels, tuned);
      layers.expose('features', features);
      layers.expose('cells', cells);
      return fromFeatures(layers, features, inputs, shape);
    },
  };
}
