import { mean, type Rows, range } from '../../core/numbers.ts';
import { Random } from '../../core/random.ts';
import { type Matrix, takeRows } from '../../learners/matrix.ts';
import {
  compileScoring,
  compileTraining,
  startTraining,
  type TrainingState,
  trainSteps,
} from '../../neural/compile.ts';
import { maskedCrossEntropy } from '../../neural/layers.ts';
import { initialWeights, type Weights } from '../../neural/network.ts';
import type { Runtime, Session, Values } from '../../neural/runtime.ts';
import { type PixelScale, SIDE, writePixels } from './backbones/backbone.ts';
import { loadBackbone } from './backbones/load.node.ts';
import { checkpointFor } from './checkpoint.node.ts';
import { lookAt } from './extract.node.ts';
import { dropoutMasks } from './head.ts';
import type { Scored } from './held-out.ts';
import { squashed } from './image.node.ts';
import { type HeadShape, wholeNetwork } from './quiteye.ts';

export interface FineTuneTask {
  backbone: string;
  blocks: number;
  shape: HeadShape;
  headWeights: Weights;
  dropout: number;
  /** For every photo. */
  paths: string[];
  context: Matrix;
  labels: Matrix;
  train: Rows;
  score: Rows[];
  epochs: number;
  batch: number;
  learningRate: number;
  seed: number;
}

export interface FineTuned {
  weights: Weights;
  scored: Scored[];
  /** The mean training loss of each epoch. */
  losses: number[];
  /** The steps that an earlier run had already done. */
  resumedSteps: number;
}

const SAVE_EVERY_MS = 20_000;

async function batchOf(task: FineTuneTask, rows: Rows, scale: PixelScale): Promise<Values> {
  const size = 3 * SIDE * SIDE;
  const pixels = new Float32Array(rows.length * size);
  for (const [slot, row] of rows.entries())
    writePixels(await squashed(task.paths[row], SIDE), scale, pixels, slot * size);
  return { pixels, context: takeRows(task.context, rows).values, labels: takeRows(task.labels, rows).values };
}

async function scoreRows(
  task: FineTuneTask,
  rows: Rows,
  scale: PixelScale,
  session: Session,
): Promise<Scored> {
  const paths = Array.from(rows, (row) => task.paths[row]);
  const keep = ({ output, embedding }: Values): Values => ({ output, embedding });
  const results = await lookAt(paths, scale, session, keep, (index) => ({
    context: takeRows(task.context, [rows[index]]).values,
  }));
  const stacked = (name: string, columns: number): Matrix => {
    const values = new Float32Array(rows.length * columns);
    results.forEach((result, index) => {
      if (typeof result === 'string') throw new Error(`${paths[index]} changed during the run: ${result}.`);
      values.set(result[name], index * columns);
    });
    return { rows: rows.length, columns, values };
  };
  return {
    rows,
    logOdds: stacked('output', task.shape.outputs),
    embedding: stacked('embedding', task.shape.projection.bias.length),
  };
}

/** Each step's randomness comes from its number alone, so a resumed run ends as an unbroken one would. */
export async function fineTune(
  task: FineTuneTask,
  checkpoints: string | undefined,
  runtime: Runtime,
  onProgress: (share: number) => void,
): Promise<FineTuned> {
  const { train, batch, seed } = task;
  const backbone = await loadBackbone(task.backbone);
  const network = wholeNetwork(backbone, task.blocks, task.shape);
  const initial = initialWeights(network, new Random(seed));
  initial.parameters.set(
    task.headWeights.parameters,
    initial.parameters.length - task.headWeights.parameters.length,
  );
  const checkpoint = checkpointFor<{ state: TrainingState; losses: number[] }>(checkpoints, {
    ...task,
    backbone: backbone.hash,
  });
  let { state, losses } = (await checkpoint.load()) ?? { state: startTraining(initial), losses: [] };
  const resumedSteps = state.steps;

  const perEpoch = Math.ceil(train.length / batch);
  const mask = dropoutMasks(batch * task.shape.width, task.dropout, new Random(seed, 'dropout'));
  const session = await runtime.open(compileTraining(network, maskedCrossEntropy, batch));
  let savedAt = Number.NEGATIVE_INFINITY;
  while (state.steps < task.epochs * perEpoch) {
    const order = new Random(seed, 'order', Math.floor(state.steps / perEpoch)).shuffle(train.slice());
    const rows = range(batch).map((slot) => order[((state.steps % perEpoch) * batch + slot) % order.length]);
    const inputs = {
      ...(await batchOf(task, rows, backbone.scale)),
      keep: mask(batch * task.shape.width, new Random(seed, 'mask', state.steps)),
    };
    state = await trainSteps(session, state, inputs, 1, task.learningRate);
    losses.push(state.loss);
    if (performance.now() - savedAt > SAVE_EVERY_MS || state.steps === task.epochs * perEpoch) {
      await checkpoint.save({ state, losses });
      savedAt = performance.now();
    }
    onProgress((0.95 * state.steps) / (task.epochs * perEpoch));
  }
  await session.release();

  const weights = { parameters: state.parameters, statistics: state.statistics };
  const scoring = await runtime.open(compileScoring(network, weights));
  const scored: Scored[] = [];
  for (const rows of task.score) scored.push(await scoreRows(task, rows, backbone.scale, scoring));
  await scoring.release();
  const byEpoch = Array.from({ length: task.epochs }, (_, epoch) =>
    mean(losses.slice(epoch * perEpoch, (epoch + 1) * perEpoch)),
  );
  return { weights, scored, losses: byEpoch, resumedSteps };
}
