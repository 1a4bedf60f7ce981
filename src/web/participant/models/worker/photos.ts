import type { PhotoLabel } from '../../../../core/records.ts';
import type { Session } from '../../../../neural/runtime.ts';
import { type PixelScale, SIDE, writePixels } from '../../../../signals/photos/backbones/backbone.ts';
import { type Scorer, scorer } from '../../../../signals/photos/card.ts';
import { type ContextColumn, encodeContext } from '../../../../signals/photos/context.ts';
import { heatOf } from '../../../../signals/photos/heat.ts';
import { logOddsIn } from '../../../../signals/photos/sight.ts';
import type { ModelFiles } from '../files.ts';
import { drawnSquare } from './canvas.ts';
import { bytesOf, runtimeFrom } from './runtime.ts';
import { stillSquare } from './still.ts';

export interface LookTask {
  /** A still photo is scaled as the CLI does it, and a frame quickly. */
  image: Blob | ImageBitmap;
  context: ContextColumn[];
  heatFor: PhotoLabel;
}

export interface Look {
  /** Calibrated, for each of the model's outputs. */
  logOdds: Record<string, number>;
  embedding: Float32Array;
  /** For each cell of a square grid, how much it adds to the calibrated log-odds of `heatFor`. */
  heat: Float32Array;
}

const backboneCard = scorer.shape.backbone.pick({ hash: true, scale: true });
const pixels = new Float32Array(3 * SIDE * SIDE);

let opened: { model: Scorer; whole: Session; head: Session };

async function readPixels(image: Blob | ImageBitmap, scale: PixelScale): Promise<void> {
  const { data } = image instanceof Blob ? await stillSquare(image) : drawnSquare(image);
  const rgb = new Uint8Array(3 * SIDE * SIDE);
  for (let from = 0, to = 0; from < data.length; from++) if (from % 4 < 3) rgb[to++] = data[from];
  writePixels(rgb, scale, pixels);
}

export async function features({
  files,
  photo,
}: {
  files: ModelFiles<'model.json' | 'model.onnx'>;
  photo: Blob;
}): Promise<{ backbone: string; values: number[] }> {
  const { hash, scale } = backboneCard.parse(JSON.parse(await files['model.json'].text()));
  await readPixels(photo, scale);
  const session = await runtimeFrom(await bytesOf(files.runtime)).open(await bytesOf(files['model.onnx']));
  return { backbone: hash, values: [...(await session.run({ pixels })).output] };
}

/** Readies this worker for `look`. */
export async function openPhotoModel(
  files: ModelFiles<'model.json' | 'model.onnx' | 'head.onnx'>,
): Promise<Scorer['outputs']> {
  const model = scorer.parse(JSON.parse(await files['model.json'].text()));
  const runtime = runtimeFrom(await bytesOf(files.runtime));
  const whole = await runtime.open(await bytesOf(files['model.onnx']));
  opened = { model, whole, head: await runtime.open(await bytesOf(files['head.onnx'])) };
  return model.outputs;
}

export async function look({ image, context: columns, heatFor }: LookTask): Promise<Look> {
  const { model, whole, head } = opened;
  await readPixels(image, model.backbone.scale);
  const context = encodeContext(columns, model.context, 1).values;
  const seen = await whole.run({ pixels, context });
  const { output, embedding } = seen;
  const logOdds = model.outputs.map((own, index) => [own.name, logOddsIn({ output, embedding }, index, own)]);
  const heated = model.outputs.findIndex(({ name }) => name === heatFor);
  const heat = await heatOf(seen, context, heated, head);
  return {
    logOdds: Object.fromEntries(logOdds),
    embedding,
    heat: heat.map((fall) => model.outputs[heated].slope * fall),
  };
}
