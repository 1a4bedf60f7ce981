import type { z } from 'zod';
import { checkWritable, writeFolder } from '../core/output.node.ts';
import type { RunHooks } from '../core/progress.ts';
import { modelFiles, readModel } from '../signals/model-folder.node.ts';
import type { PhotoFeatures } from '../signals/photos/features.node.ts';
import type { featureOptions, personaliseOptions } from '../signals/photos/options.ts';
import type { PhotoCard } from '../signals/photos/train.node.ts';
import { splitHooks } from './hooks.ts';

export type PersonaliseOptions = z.input<typeof personaliseOptions> & RunHooks & { out: string };
export type FeatureOptions = z.input<typeof featureOptions> & RunHooks;

/** Adapts a photos model to one person's labelled photos, and writes it as a new model folder. */
export async function personalise(
  model: string,
  study: string,
  options: PersonaliseOptions,
): Promise<PhotoCard> {
  const [hooks, { out, ...settings }] = splitHooks(options);
  await checkWritable(out);
  const saved = await readModel(model);
  const card = await (await import('../signals/photos/personalise.node.ts')).personalise(
    saved,
    study,
    settings,
    hooks,
  );
  await writeFolder(out, modelFiles(card, saved.graphs), hooks.signal);
  return card;
}

/** A backbone's features for each photo of a study. With `out`, also as `photo_features.jsonl` in that folder. */
export async function photoFeatures(
  study: string,
  options: FeatureOptions & { out?: string } = {},
): Promise<PhotoFeatures[]> {
  const [hooks, { out, ...settings }] = splitHooks(options);
  if (out !== undefined) await checkWritable(out);
  const rows = await (await import('../signals/photos/features.node.ts')).photoFeatures(
    study,
    settings,
    hooks,
  );
  function* lines(): Generator<string> {
    // Five decimals lie far below the noise of any backbone, and halve the file.
    for (const row of rows)
      yield `${JSON.stringify({ ...row, features: Array.from(row.features, (value) => Math.round(value * 1e5) / 1e5) })}\n`;
  }
  if (out !== undefined) await writeFolder(out, { 'photo_features.jsonl': lines() }, hooks.signal);
  return rows;
}
