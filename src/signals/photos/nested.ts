import { concatRows, type Rows } from '../../core/numbers.ts';
import { Random } from '../../core/random.ts';
import type { Fold } from '../../evaluation/splits.ts';
import { type Matrix, takeRows } from '../../learners/matrix.ts';
import { fitProjection, type Projection, project } from '../../learners/projection.ts';
import type { Weights } from '../../neural/network.ts';
import type { Runtime } from '../../neural/runtime.ts';
import {
  type ContextColumn,
  type ContextScale,
  columnsIn,
  encodeContext,
  fitContext,
  type Group,
} from './context.ts';
import { type HeadData, type HeadSettings, HeadTrainer } from './head.ts';
import { heldOutLoss, type OutputTuning, type Scored, tuneOutputs } from './held-out.ts';

export const COMPONENTS = 128;

export interface PhotoData {
  features: Matrix;
  context: ContextColumn[];
  labels: Matrix;
  person: Int32Array;
}

export interface Variant {
  name: string;
  groups: Group[];
}

export interface NestedTask {
  train: Rows;
  target: Rows;
  inner: Fold[];
  /** The first chooses the settings, and the others reuse them. */
  variants: Variant[];
  grid: HeadSettings[];
  /** The numbers of epochs to choose from, rising. */
  epochs: number[];
  personalises: boolean;
  seed: number;
}

export interface FittedVariant {
  name: string;
  settings: HeadSettings & { epochs: number };
  /** Undefined for a variant without the image. */
  projection: Projection | undefined;
  context: ContextScale[];
  weights: Weights;
  /** From the fit that never saw the first inner fold, where fine-tuning starts. */
  firstInnerWeights: Weights;
  heldOut: Scored;
  target: Scored;
  tuning: OutputTuning[];
}

interface Trial {
  settings: FittedVariant['settings'];
  firstInnerWeights: Weights;
  logOdds: Matrix;
}

/** Cross-fits `settings` on the inner folds: one trial for each number of epochs. */
async function trialsOf(
  trainer: HeadTrainer,
  settings: HeadSettings,
  stops: number[],
  { inner, seed }: NestedTask,
  done: () => void,
): Promise<Trial[]> {
  const byFold: { weights: Weights; scores: Matrix }[][] = [];
  for (const [index, { train, test }] of inner.entries()) {
    const stages = await trainer.train(train, settings, stops, new Random(seed, 'inner', index));
    byFold.push(
      await Promise.all(
        stages.map(async (weights) => ({ weights, scores: await trainer.score(weights, test) })),
      ),
    );
    done();
  }
  return stops.map((epochs, stage) => {
    const values = Float32Array.from(byFold.flatMap((stages) => [...stages[stage].scores.values]));
    const { columns } = byFold[0][stage].scores;
    return {
      settings: { ...settings, epochs },
      firstInnerWeights: byFold[0][stage].weights,
      logOdds: { rows: values.length / columns, columns, values },
    };
  });
}

/** Tunes on the inner folds, refits on all of `train`, and scores `target`, for each variant. */
export async function fitNested(
  data: PhotoData,
  task: NestedTask,
  runtime: Runtime,
  onProgress: (share: number) => void,
): Promise<FittedVariant[]> {
  const { features, labels, person } = data;
  const { train, target, inner, variants } = task;
  const projection = await fitProjection(
    takeRows(features, train),
    COMPONENTS,
    new Random(task.seed, 'projection'),
    runtime,
  );
  const image = {
    rows: features.rows,
    columns: COMPONENTS,
    values: await project(features, projection, runtime),
  };
  const heldOutRows = concatRows(inner.map(({ test }) => test));
  let fits = 0;
  const done = (): void => onProgress(++fits / ((task.grid.length + variants.length) * inner.length));
  const fitted: FittedVariant[] = [];

  for (const { name, groups } of variants) {
    const columns = columnsIn(data, groups);
    const context = fitContext(columns, train);
    const sees = groups.includes('image');
    // A head needs some input, so one with no image and no context gets a column of zeros.
    const embedding = sees ? image : { rows: image.rows, columns: 1, values: new Float32Array(image.rows) };
    const headData: HeadData = {
      embedding,
      context: encodeContext(columns, context, features.rows),
      labels,
    };
    const chosen = fitted[0]?.settings;
    const grid = chosen ? [chosen] : task.grid;
    const trainers = new Map(
      [...new Set(grid.map(({ width }) => width))].map((width) => [
        width,
        new HeadTrainer(headData, width, runtime),
      ]),
    );
    const trainerFor = ({ width }: HeadSettings): HeadTrainer => trainers.get(width) as HeadTrainer;

    const trials: Trial[] = [];
    for (const settings of grid)
      trials.push(
        ...(await trialsOf(
          trainerFor(settings),
          settings,
          chosen ? [chosen.epochs] : task.epochs,
          task,
          done,
        )),
      );
    const losses = trials.map(({ logOdds }) =>
      trials.length > 1 ? heldOutLoss({ rows: heldOutRows, logOdds }, labels) : 0,
    );
    const { settings, firstInnerWeights, logOdds } = trials[losses.indexOf(Math.min(...losses))];
    const [weights] = await trainerFor(settings).train(
      train,
      settings,
      [settings.epochs],
      new Random(task.seed, 'all'),
    );
    const heldOut = { rows: heldOutRows, logOdds, embedding: takeRows(embedding, heldOutRows) };
    fitted.push({
      name,
      settings,
      projection: sees ? projection : undefined,
      context,
      weights,
      firstInnerWeights,
      heldOut,
      target: {
        rows: target,
        logOdds: await trainerFor(settings).score(weights, target),
        embedding: takeRows(embedding, target),
      },
      tuning: tuneOutputs(heldOut, labels, person, task.personalises),
    });
    for (const trainer of trainers.values()) await trainer.release();
  }
  return fitted;
}
