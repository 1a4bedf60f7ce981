import { z } from 'zod';
import { attention, gelu, layerNorm, linear, lookUp } from '../../../neural/attention.ts';
import type { Tensor } from '../../../neural/graph.ts';
import { add, batchedMatmul, div, mul, ramp, sub } from '../../../neural/math.ts';
import type { Network } from '../../../neural/network.ts';
import { frozen, type TensorStore } from '../../../neural/safetensors.ts';
import { reshape, slice, sumOver } from '../../../neural/shapes.ts';

export const bertConfig = z.object({
  model_type: z.literal('bert'),
  hidden_act: z.literal('gelu'),
  position_embedding_type: z.literal('absolute').optional(),
  num_hidden_layers: z.int(),
  num_attention_heads: z.int(),
  layer_norm_eps: z.number(),
});

/** The word pieces in one row of a batch, and so the most that are read of a post. */
export const ROW = 128;
/** Quit against the rest, and smoking against unclear. */
export const OUTPUTS = 2;
/** Adam moves every weight at one pace, and the new layer has the furthest to go. */
const HEAD_GAIN = 10;

/**
 * BERT (Devlin et al., 2019) with a linear layer on each post's mean token. Several posts share a row
 * without seeing each other, so next to nothing is padding: `posts` numbers each token's post, and
 * `positions` counts within it. Every token's output is its post's. The embeddings stay frozen.
 */
export function bertClassifier(store: TensorStore, config: z.output<typeof bertConfig>): Network {
  return {
    inputs: { tokens: [ROW], positions: [ROW], posts: [ROW] },
    forward(context, { tokens, positions, posts }) {
      const learned = (name: string): Tensor => {
        const { shape, values } = store(name);
        return context.parameter(shape, (_, index) => values[index]);
      };
      const pair = (name: string): [Tensor, Tensor] => [learned(`${name}.weight`), learned(`${name}.bias`)];
      const embedding = (name: string): Tensor => frozen(store(`embeddings.${name}`));
      const [batch] = tokens.shape;
      const gaps = sub(reshape(posts, [batch, ROW, 1]), reshape(posts, [batch, 1, ROW]));
      const together = ramp(mul(gaps, gaps), -1, 1);
      const mask = reshape(mul(sub(together, 1), 1e4), [batch, 1, ROW, ROW]);

      const places = add(
        embedding('position_embeddings.weight'),
        slice(embedding('token_type_embeddings.weight'), 0, 0, 1),
      );
      let x = add(lookUp(embedding('word_embeddings.weight'), tokens), lookUp(places, positions));
      x = layerNorm(x, embedding('LayerNorm.weight'), embedding('LayerNorm.bias'), config.layer_norm_eps);
      const merged = (name: string, branch: Tensor): Tensor =>
        layerNorm(
          add(x, linear(branch, ...pair(`${name}.dense`))),
          ...pair(`${name}.LayerNorm`),
          config.layer_norm_eps,
        );
      for (let index = 0; index < config.num_hidden_layers; index++) {
        const layer = `encoder.layer.${index}`;
        const [queries, keys, values] = ['query', 'key', 'value'].map((part) =>
          linear(x, ...pair(`${layer}.attention.self.${part}`)),
        );
        x = merged(
          `${layer}.attention.output`,
          attention(queries, keys, values, config.num_attention_heads, mask),
        );
        x = merged(`${layer}.output`, gelu(linear(x, ...pair(`${layer}.intermediate.dense`))));
      }
      const head = linear(
        x,
        context.parameter([OUTPUTS, x.shape[2]], () => 0),
        context.parameter([OUTPUTS], () => 0),
      );
      const pooled = div(batchedMatmul(together, head), sumOver(together, [2]));
      return reshape(mul(pooled, HEAD_GAIN), [batch, ROW * OUTPUTS]);
    },
  };
}
