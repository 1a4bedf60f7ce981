import { z } from 'zod';
import { UnlitError } from '../../core/errors.ts';
import { flagFor } from '../../core/options.ts';
import { fitOptions, folds, oneOrMore, runOptions } from '../options.ts';
import { COLUMNS, ENCODER, LEARNERS, MODELS, membersOf, RECIPES } from './models.ts';

export const SPLITS = ['author', 'thread', 'random'] as const;
export type Split = (typeof SPLITS)[number];

const MODEL_ADVICE = `Choose linear, encoder, ${ENCODER}, or one of ${LEARNERS.join(', ')}, with or without an ending: -${COLUMNS.join(', -')}`;

export const trainOptions = fitOptions.extend({
  model: oneOrMore([...MODELS, ...LEARNERS] as [string, ...string[]], MODEL_ADVICE).optional(),
  /** Whether a post's later replies may be read. The paper's protocol does by default. */
  retrospective: z.boolean().optional(),
  /** A YAML or JSON file whose lists replace those of the smoking lexicon. */
  lexicon: z.string().min(1).optional(),
  /** A word that fewer authors used is not learned. */
  minAuthors: z.int().min(1).optional(),
  /** Of Doc2Vec's vectors. */
  dimensions: z.int().min(2).max(1000).multipleOf(2, 'Use an even number').optional(),
  /** These three are the encoder's. `batch` counts rows of 128 word pieces. */
  backbone: z.string().min(1).default('sentence-transformers/all-MiniLM-L6-v2'),
  batch: z.int().min(1).max(256).default(5),
  learningRate: z.number().positive().max(1).default(5e-5),
});

export const evaluateOptions = trainOptions.extend({
  folds: folds.refine((count) => count !== 1, { error: 'Use 2 or more' }),
  split: z.preprocess((name: Split) => String(name).replace(/s$/, ''), z.enum(SPLITS)).optional(),
  /** A yes-or-no column to evaluate in place of `status`. */
  label: z.string().min(1).optional(),
  /** Of the SVM's kernel. Above 1 the machine holds training posts, so it cannot be saved. */
  degree: z.int().min(1).max(5).optional(),
});

export const predictOptions = runOptions.extend({
  /** Adds the other two probabilities, the stated length of abstinence, and the words that decided. */
  explain: z.boolean().default(false),
});

export const timelineOptions = runOptions.extend({
  /** Only this author's. */
  author: z.string().min(1).optional(),
});

export const recommendOptions = runOptions.extend({
  author: z.string({ error: 'Name the author to recommend to' }).min(1),
  count: z.int().min(1).max(1000).default(5),
});

export type TrainSettings = z.output<typeof trainOptions>;
export type EvaluateSettings = z.output<typeof evaluateOptions>;

export function usesEncoder(models: readonly string[]): boolean {
  return models.flatMap(membersOf).includes(ENCODER);
}

/** `given` is what the user set. */
export function checkTogether(given: Record<string, unknown>, models: readonly string[]): void {
  const refuse = (option: string, what: string, model: string): never => {
    throw new UnlitError(
      'usage',
      `${flagFor(option)} applies only to ${what}.`,
      `Add --model ${model}, or leave it out.`,
    );
  };
  const idle = ['backbone', 'batch', 'learningRate', 'epochs'].find((name) => given[name] !== undefined);
  if (idle && !usesEncoder(models)) refuse(idle, 'the encoder', 'encoder');
  if (given.degree !== undefined && !models.some((name) => name.startsWith('svm')))
    refuse('degree', 'the SVM', 'svm');
  if (given.dimensions !== undefined && !models.some((name) => RECIPES[name]?.sets.includes('doc2vec')))
    refuse('dimensions', 'Doc2Vec', 'svm-2');
}
