import { attention, gelu, layerNorm, linear } from '../../../neural/attention.ts';
import { conv2d } from '../../../neural/convolution.ts';
import { constant, emit, integers, type Tensor } from '../../../neural/graph.ts';
import { add, div, mul } from '../../../neural/math.ts';
import { frozen, type TensorStore } from '../../../neural/safetensors.ts';
import { concat, reshape, slice, sumOver, transpose } from '../../../neural/shapes.ts';
import type { Backbone } from './backbone.ts';

export interface DinoConfig {
  num_hidden_layers: number;
  num_attention_heads: number;
  patch_size: number;
  layer_norm_eps: number;
}

/** The position embeddings were learned on a larger grid; bicubic resizing fits them to ours. */
function positionsFor(learned: Tensor, side: number): Tensor {
  const [, tokens, width] = learned.shape;
  const learnedSide = Math.sqrt(tokens - 1);
  const grid = reshape(transpose(slice(learned, 1, 1, tokens), [0, 2, 1]), [
    1,
    width,
    learnedSide,
    learnedSide,
  ]);
  const shape = [1, width, side, side];
  const resized = emit('Resize', [grid, constant([]), constant([]), integers(shape)], shape, {
    mode: { text: 'cubic' },
  });
  return concat(
    [slice(learned, 1, 0, 1), transpose(reshape(resized, [1, width, side * side]), [0, 2, 1])],
    1,
  );
}

/** DINOv2 (Oquab et al., 2023). Its features are the class token and the mean patch token. */
export function dinoV2(store: TensorStore, config: DinoConfig): Backbone {
  const get = (name: string): Tensor => frozen(store(name));
  const pair = (name: string): [Tensor, Tensor] => [get(`${name}.weight`), get(`${name}.bias`)];
  const norm = (name: string, x: Tensor): Tensor => layerNorm(x, ...pair(name), config.layer_norm_eps);
  const layer = (x: Tensor, name: string): Tensor => {
    const normed = norm(`${name}.norm1`, x);
    const [queries, keys, values] = ['query', 'key', 'value'].map((part) =>
      linear(normed, ...pair(`${name}.attention.attention.${part}`)),
    );
    const attended = linear(
      attention(queries, keys, values, config.num_attention_heads),
      ...pair(`${name}.attention.output.dense`),
    );
    const mixed = add(x, mul(attended, get(`${name}.layer_scale1.lambda1`)));
    const wide = gelu(linear(norm(`${name}.norm2`, mixed), ...pair(`${name}.mlp.fc1`)));
    return add(mixed, mul(linear(wide, ...pair(`${name}.mlp.fc2`)), get(`${name}.layer_scale2.lambda1`)));
  };
  return {
    scale: { mean: [0.485, 0.456, 0.406], deviation: [0.229, 0.224, 0.225] },
    blocks: 0,
    see(_, pixels) {
      const grid = conv2d(pixels, ...pair('embeddings.patch_embeddings.projection'), config.patch_size);
      const [batch, width, side] = grid.shape;
      const count = side * side;
      const patches = transpose(reshape(grid, [batch, width, count]), [0, 2, 1]);
      // Adding to zeros repeats a value along an axis whose length is not known yet.
      const first = add(mul(slice(patches, 1, 0, 1), 0), get('embeddings.cls_token'));
      let x = add(concat([first, patches], 1), positionsFor(get('embeddings.position_embeddings'), side));
      for (let index = 0; index < config.num_hidden_layers; index++) x = layer(x, `encoder.layer.${index}`);
      const tokens = transpose(norm('layernorm', x), [0, 2, 1]);
      const local = slice(tokens, 2, 1, count + 1);
      const cells = concat([add(mul(local, 0), slice(tokens, 2, 0, 1)), local], 1);
      return { features: reshape(div(sumOver(cells, [2]), count), [batch, 2 * width]), cells };
    },
  };
}
