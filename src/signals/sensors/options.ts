import { z } from 'zod';
import { UnlitError } from '../../core/errors.ts';
import { flagFor } from '../../core/options.ts';
import { fitOptions, folds, oneOrMore } from '../options.ts';
import { PHASES } from './labels.ts';
import { ARCHITECTURES } from './networks.ts';
import { INPUTS } from './series.ts';
import { STEPS } from './windows.ts';

export const MODELS = ['blend', 'trees', ...ARCHITECTURES] as const;
export type ModelName = (typeof MODELS)[number];

const size = (most: number) => z.int().min(1).max(most);

export const trainOptions = fitOptions.extend({
  model: oneOrMore(MODELS).optional(),
  /** What the model may use. The default is all that the study has. */
  sensors: oneOrMore(INPUTS).optional(),
  phase: z.enum(PHASES).optional(),
  /** Minutes from a window's end to the start of the period that it foretells. */
  gap: z.number().min(0).max(1440).default(1),
  /** The minutes that this period lasts. */
  horizon: z.number().positive().max(1440).default(5),
  /** The days before the quit date that are left out. */
  quitWindow: z.int().min(0).optional(),
  alertsPerDay: z.number().positive().max(288).default(5),
  negativesPerPositive: z.number().min(1).default(5),
  filters: size(1024).default(128),
  kernel: size(STEPS).default(10),
  pool: size(STEPS).default(3),
  units: size(1024).default(64),
  dense: z.array(size(4096)).max(8).default([64, 32]),
  l2: z.number().min(0).default(1e-3),
  batch: size(4096).min(2).default(64),
  learningRate: z.number().positive().max(1).default(1e-3),
});

export const evaluateOptions = trainOptions.extend({
  folds,
  split: z.enum(['people', 'leave-one-out', 'time']).default('people'),
  /** Adds the table of sensor sets. It is on by default when no model is named. */
  compareSensors: z.boolean().optional(),
});

export type TrainSettings = z.output<typeof trainOptions>;
export type EvaluateSettings = z.output<typeof evaluateOptions>;

/** With no epochs to choose and no blend to weigh, one fit of a network is enough. */
export function fitsOnce({ epochs, model }: Pick<TrainSettings, 'epochs' | 'model'>): boolean {
  return epochs !== undefined && model !== undefined && !model.includes('blend');
}

const HONEST_ONLY = ['gap', 'horizon', 'split', 'alertsPerDay', 'negativesPerPositive'];

/** Refuses options that are each valid but cannot hold together. `given` is what the user set. */
export function checkTogether(
  settings: TrainSettings & Partial<EvaluateSettings>,
  given: Record<string, unknown>,
): void {
  const refuse = (problem: string, remedy: string): never => {
    throw new UnlitError('usage', problem, remedy);
  };
  const { kernel, pool, protocol, split, sensors } = settings;
  const ignored = protocol === 'paper' && HONEST_ONLY.find((name) => given[name] !== undefined);
  if (ignored)
    refuse(`${flagFor(ignored)} does not apply to the paper’s protocol.`, 'Leave out one of the two.');
  if (kernel + pool > STEPS + 1) {
    refuse(
      `--kernel ${kernel} and --pool ${pool} do not fit in ${STEPS} rows.`,
      `Keep their sum at ${STEPS + 1} or less.`,
    );
  }
  if (settings.folds === 1 && split !== 'time')
    refuse('--folds 1 leaves nothing to train on.', 'Use 2 or more.');
  if (settings.folds && split === 'leave-one-out')
    refuse('--split leave-one-out sets the folds itself.', 'Leave out --folds.');
  if (sensors?.every((input) => input === 'time'))
    refuse('Time of day alone is already a baseline.', 'Name a sensor in --sensors.');
}
