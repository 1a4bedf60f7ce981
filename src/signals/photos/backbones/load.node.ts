import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, UnlitError } from '../../../core/errors.ts';
import { compileScoring } from '../../../neural/compile.ts';
import { openSafetensors } from '../../../neural/safetensors.ts';
import { sha256 } from '../../model-folder.node.ts';
import { type Backbone, SIDE } from './backbone.ts';
import { dinoV2 } from './dinov2.ts';
import { mobileNet } from './mobilenet.ts';

const schema = z.discriminatedUnion('model_type', [
  z.object({
    model_type: z.literal('mobilenet_v2'),
    layer_norm_eps: z.number(),
    tf_padding: z.literal(true),
    hidden_act: z.literal('relu6'),
    output_stride: z.literal(32),
  }),
  z.object({
    model_type: z.literal('dinov2'),
    layer_norm_eps: z.number(),
    num_hidden_layers: z.int(),
    num_attention_heads: z.int(),
    patch_size: z.int(),
    hidden_act: z.literal('gelu'),
  }),
]);

export interface LoadedBackbone extends Backbone {
  folder: string;
  architecture: string;
  /** SHA-256 of its `model.safetensors`. */
  hash: string;
  /** How many features it gives. */
  width: number;
  /** From `pixels` to the features, as `output`. */
  onnx: Uint8Array;
}

export async function loadBackbone(folder: string): Promise<LoadedBackbone> {
  try {
    const { data: config, error } = schema.safeParse(
      JSON.parse(await readFile(join(folder, 'config.json'), 'utf8')),
    );
    if (error) throw new Error(`config.json has an unsupported ${error.issues[0].path.join('.')}`);
    const bytes = await readFile(join(folder, 'model.safetensors'));
    const store = openSafetensors(bytes, config.model_type);
    const backbone =
      config.model_type === 'dinov2' ? dinoV2(store, config) : mobileNet(store, config.layer_norm_eps);
    let width = 0;
    const onnx = compileScoring({
      inputs: { pixels: [3, SIDE, SIDE] },
      forward: (context, { pixels }) => {
        const { features } = backbone.see(context, pixels, 0);
        [, width] = features.shape;
        return features;
      },
    });
    return { ...backbone, folder, architecture: config.model_type, hash: sha256(bytes), width, onnx };
  } catch (error) {
    const remedy = 'Give --backbone a MobileNetV2 or DINOv2 in Hugging Face’s layout.';
    throw new UnlitError('bad-model', `This is not a usable backbone (${messageOf(error)}).`, remedy, {
      file: folder,
    });
  }
}
