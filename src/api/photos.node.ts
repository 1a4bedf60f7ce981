import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { z } from 'zod';
import { UnlitError } from '../core/errors.ts';
import { checkWritable, writeFolder } from '../core/output.node.ts';
import type { RunHooks } from '../core/progress.ts';
import { modelFiles, readModel } from '../signals/model-folder.node.ts';
import type { PhotoFeatures } from '../signals/photos/features.node.ts';
import type { featureOptions, personaliseOptions } from '../signals/photos/options.ts';
import type { PhotoCard } from '../signals/photos/train.node.ts';
import { listFolder } from '../study/folder.node.ts';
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

const FEATURES_FILE = 'photo_features.jsonl';

/** Only the study's own table may be replaced, as only its rows are carried over. */
async function checkReplaceable(out: string, study: string): Promise<void> {
  await checkWritable(out);
  const file = existsSync(out) ? (await listFolder(out)).tables.photo_features : undefined;
  if (!file || resolve(file) === resolve(study, FEATURES_FILE)) return;
  throw new UnlitError(
    'bad-output',
    'This table of features is in the way.',
    'Give --out another folder, or move the table away.',
    { file },
  );
}

/** A backbone's features for each photo of a study. With `out`, also as `photo_features.jsonl` in that folder. */
export async function photoFeatures(
  study: string,
  options: FeatureOptions & { out?: string } = {},
): Promise<PhotoFeatures[]> {
  const [hooks, { out, ...settings }] = splitHooks(options);
  if (out !== undefined) await checkReplaceable(out, study);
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
  if (out !== undefined) await writeFolder(out, { [FEATURES_FILE]: lines() }, hooks.signal);
  return rows;
}
