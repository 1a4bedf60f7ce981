import { z } from 'zod';
import { columnName } from '../../study/cells.ts';
import { fitOptions, folds, oneOrMore, runOptions } from '../options.ts';
import { STREAMS } from './cues.ts';
import { POINTS } from './points.ts';

export const SOURCES = ['surveys', 'time', 'history', ...STREAMS] as const;
export type Source = (typeof SOURCES)[number];

export const FUSION = 'fusion';

/** Where to score. The default is the first of these that the study has. */
const points = z.enum(POINTS).optional();

export const trainOptions = fitOptions.extend({
  model: oneOrMore([FUSION], `There is only ${FUSION}; choose what it reads with --sources`).optional(),
  protocol: z.enum(['honest'], { error: 'No paper describes this signal' }).default('honest'),
  /** The minutes within which smoking is foretold. */
  horizon: z.number().min(2).max(10_080).default(60),
  /** What the model may use. The default is all that the study has. */
  sources: oneOrMore(SOURCES).optional(),
  /** The survey columns that it may use. The default is all that hold answers. */
  items: z.array(z.string().transform(columnName)).min(1).optional(),
  points,
  alertsPerDay: z.number().positive().max(288).default(3),
  /** For photos that have no stored features: a hub name or a folder. */
  backbone: z.string().min(1).optional(),
});

export const evaluateOptions = trainOptions.extend({
  folds: folds.refine((count) => count !== 1, { error: 'Use 2 or more' }),
  split: z.enum(['people', 'leave-one-out']).default('people'),
});

export const predictOptions = runOptions.extend({
  points,
  /** Adds each score's reasons. */
  explain: z.boolean().default(false),
});

export type TrainSettings = z.output<typeof trainOptions>;
export type EvaluateSettings = z.output<typeof evaluateOptions>;
