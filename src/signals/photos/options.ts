import { z } from 'zod';
import { UnlitError } from '../../core/errors.ts';
import { flagFor } from '../../core/options.ts';
import { fitOptions, folds, oneOrMore, runOptions } from '../options.ts';

export const MODELS = ['quiteye', 'image-only'] as const;

export const featureOptions = runOptions.extend({
  /** A hub name or a folder. */
  backbone: z.string().min(1).default('google/mobilenet_v2_1.0_224'),
});

export const trainOptions = fitOptions.extend({
  ...featureOptions.shape,
  model: oneOrMore(MODELS).optional(),
  /** `all`, or how many of the backbone's last blocks to train. */
  fineTune: z
    .union([z.literal('all'), z.int().min(1)], { error: 'Use all, or a number of blocks' })
    .optional(),
  /** These two are fine-tuning's. The head's are tuned. */
  batch: z.int().min(1).max(256).default(8),
  learningRate: z.number().positive().max(1).default(1e-5),
});

export const evaluateOptions = trainOptions.extend({
  folds: folds.refine((count) => count !== 1, { error: 'Use 2 or more' }),
  /** The personalised evaluation trains on each person's first days. 0 leaves it out. */
  personalDays: z.int().min(0).default(10),
  /** Whether to refit without each group of features. */
  ablation: z.boolean().default(true),
  /** Puts this many of the participants' highest and lowest scoring photos in the report. */
  showPhotos: z.int().min(0).max(50).default(0),
});

export const predictOptions = runOptions.extend({
  /** A folder to write each photo's heat map to. */
  heatMaps: z.string().min(1).optional(),
});

export const personaliseOptions = runOptions.extend({
  /** Whose photos to use, if the study has several people. */
  participant: z.string().optional(),
});

/** `given` is what the user set. */
export function checkTogether(given: Record<string, unknown>): void {
  const ignored = !given.fineTune && ['batch', 'learningRate'].find((name) => given[name] !== undefined);
  if (ignored)
    throw new UnlitError(
      'usage',
      `${flagFor(ignored)} applies only to fine-tuning.`,
      'Add --fine-tune, or leave it out.',
    );
}

export type TrainSettings = z.output<typeof trainOptions>;
export type EvaluateSettings = z.output<typeof evaluateOptions>;
