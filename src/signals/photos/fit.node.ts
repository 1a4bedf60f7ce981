import { UnlitError } from '../../core/errors.ts';
import type { Rows } from '../../core/numbers.ts';
import type { Progress } from '../../core/progress.ts';
import { deriveSeed, Random } from '../../core/random.ts';
import { countedPeople } from '../../core/text.ts';
import { countDistinct } from '../../evaluation/examples.ts';
import { type Fold, groupedFolds, randomFolds } from '../../evaluation/splits.ts';
import { columnOf } from '../../learners/matrix.ts';
import type { Projection } from '../../learners/projection.ts';
import type { WorkHooks } from '../signal.node.ts';
import { columnsIn, encodeContext, GROUPS, type Group } from './context.ts';
import type { Dataset } from './dataset.node.ts';
import type { HeadSettings } from './head.ts';
import { tuneOutputs } from './held-out.ts';
import type { PhotoCrew } from './look.node.ts';
import type { FittedVariant, NestedTask, Variant } from './nested.ts';
import type { TrainSettings } from './options.ts';
import type { HeadShape } from './quiteye.ts';

export const GRID: HeadSettings[] = [64, 256].flatMap((width) =>
  [0, 0.5].flatMap((dropout) => [1e-3, 3e-3].map((learningRate) => ({ width, dropout, learningRate }))),
);
export const HEAD_EPOCHS = [2, 4, 8];
export const FINE_TUNING_EPOCHS = 2;
export const FINE_TUNED = 'fine-tuned';
const INNER_FOLDS = 5;
/** The mean and spread of fewer people's baseline answers would give those answers away. */
const FEWEST_FOR_BASELINE = 5;
/** Roughly the microseconds for one photo: through a head in all its epochs, and one fine-tuning epoch. */
const COST = { head: 50, fineTuning: 60_000 };

export interface Fitting {
  dataset: Dataset;
  settings: TrainSettings;
  crew: PhotoCrew;
  progress: Progress;
  hooks: WorkHooks;
}

/** `known` people are in training and test alike, as in the personalised evaluation. */
export interface Job extends Fold {
  name: string;
  variants: Variant[];
  known: boolean;
  personalises: boolean;
}

export type Fitted = FittedVariant & { tunedBlocks?: number; losses?: number[] };

/** A named model with every group of features that the study has. */
export function variantFor({ data }: Dataset, name: string, known: boolean): Variant {
  const personal: Group[] = new Set(data.person).size < FEWEST_FOR_BASELINE ? ['demographics', 'places'] : [];
  const has = (group: Group): boolean =>
    group === 'participant'
      ? known
      : data.context.some((column) => column.group === group) && !personal.includes(group);
  return {
    name,
    groups: GROUPS.filter((group) => group === 'image' || (name !== 'image-only' && has(group))),
  };
}

export function foldsByPerson({ data }: Dataset, rows: Rows, folds: number, random: Random): Fold[] {
  return groupedFolds(
    rows,
    data.person,
    columnOf(data.labels, 0).map((label) => Number(label === 1)),
    folds,
    random,
  );
}

export function requirePeople({ data, rows, file }: Dataset, fewest: number, remedy: string): number {
  const people = countDistinct(data.person, rows);
  if (people >= fewest) return people;
  throw new UnlitError(
    'not-enough-data',
    `Too few people: this needs ${fewest}, and labelled photos come from ${countedPeople(people)}.`,
    remedy,
    { file },
  );
}

export function shapeOf({ projection, context, settings, tuning }: FittedVariant): HeadShape {
  return {
    projection: projection as Projection,
    contextColumns: context.length,
    width: settings.width,
    outputs: tuning.length,
  };
}

function innerFolds({ train, personalises }: Job, { dataset }: Fitting, random: Random): Fold[] {
  const { person } = dataset.data;
  // Corrections are fitted to held-out scores, which must not already know the person.
  if (personalises)
    return foldsByPerson(dataset, train, Math.min(INNER_FOLDS, countDistinct(person, train)), random);
  // The paper validates its personalised model on one random fifth.
  return randomFolds(train, person, INNER_FOLDS, random).slice(0, 1);
}

/** Trains on from the head that never saw the first inner fold, which then calibrates the result. */
async function fineTuned(
  start: FittedVariant,
  task: NestedTask,
  fitting: Fitting,
  run: { cost: number; done: (share: number) => void },
): Promise<Fitted> {
  const { dataset, settings, crew, hooks } = fitting;
  const { data, photos, backbone } = dataset;
  const blocks = settings.fineTune === 'all' ? Number(backbone?.blocks) : Number(settings.fineTune);
  const tuning = {
    backbone: String(backbone?.folder),
    blocks,
    shape: shapeOf(start),
    headWeights: start.firstInnerWeights,
    dropout: start.settings.dropout,
    paths: photos.map(({ path }) => path),
    context: encodeContext(columnsIn(data, task.variants[0].groups), start.context, photos.length),
    labels: data.labels,
    train: task.inner[0].train,
    score: [task.inner[0].test, task.target],
    epochs: settings.epochs ?? FINE_TUNING_EPOCHS,
    batch: settings.batch,
    learningRate: settings.learningRate,
    seed: task.seed,
  };
  const { weights, scored, losses, resumedSteps } = await crew.run(
    'fineTune',
    { task: tuning, checkpoints: hooks.checkpoints },
    run.cost,
    run.done,
  );
  if (resumedSteps > 0) hooks.onNote?.(`Fine-tuning resumed after step ${resumedSteps}.`);
  const [heldOut, target] = scored;
  return {
    ...start,
    name: FINE_TUNED,
    weights,
    heldOut,
    target,
    tuning: tuneOutputs(heldOut, data.labels, data.person, task.personalises),
    tunedBlocks: blocks,
    losses,
  };
}

/** Fits a job's variants. With fine-tuning, that model comes first. */
export async function fitJob(job: Job, fitting: Fitting): Promise<Fitted[]> {
  const { dataset, settings, crew, progress } = fitting;
  const seed = deriveSeed(settings.seed, job.name);
  const inner = innerFolds(job, fitting, new Random(seed, 'inner'));
  const epochs = settings.epochs && !settings.fineTune ? [settings.epochs] : HEAD_EPOCHS;
  // Where corrections personalise, they take the place of the paper's indicator for each person.
  const variants = job.variants.map(({ name, groups }) => ({
    name,
    groups: groups.filter((group) => group !== 'participant' || !job.personalises),
  }));
  const task = {
    train: job.train,
    target: job.test,
    inner,
    variants,
    grid: GRID,
    epochs,
    personalises: job.personalises,
    seed,
  };
  const [heads, tuning] = [
    COST.head * inner.length * (GRID.length + job.variants.length),
    settings.fineTune ? COST.fineTuning * (settings.epochs ?? FINE_TUNING_EPOCHS) : 0,
  ].map((each) => ({ cost: each * job.train.length, done: progress.reserve(each * job.train.length) }));
  const fitted = await crew.run('nested', { data: dataset.data, task }, heads.cost, heads.done);
  const all = settings.fineTune ? [await fineTuned(fitted[0], task, fitting, tuning), ...fitted] : fitted;
  if (settings.protocol === 'honest') return all;
  return all.map((own) => ({
    ...own,
    tuning: own.tuning.map((output) => ({ ...output, slope: 1, intercept: 0 })),
  }));
}
