import { filterRows, type Rows, range, take } from '../../core/numbers.ts';
import type { Progress } from '../../core/progress.ts';
import { deriveSeed, Random } from '../../core/random.ts';
import { fitCalibration } from '../../evaluation/calibration.ts';
import { countDistinct } from '../../evaluation/examples.ts';
import { auc } from '../../evaluation/ranking.ts';
import { type Fold, groupedFolds } from '../../evaluation/splits.ts';
import { fitLogistic, type Linear } from '../../learners/logistic.ts';
import { type Crew, type CrewOptions, withCrew } from '../crew.node.ts';
import type { Member } from './card.ts';
import { blended } from './chances.ts';
import type { Dataset } from './dataset.node.ts';
import type { Tuning } from './encoder/fine-tune.ts';
import { type HeadScores, targetOf } from './members.ts';
import { ENCODER, membersOf } from './models.ts';
import type { Tasks } from './worker.node.ts';

export const INNER_FOLDS = 4;
/** The encoder is fitted once, without one group in this many, who calibrate it. */
export const ENCODER_FOLDS = 10;
export const ENCODER_EPOCHS = 3;
export const UNCALIBRATED: Linear = { weights: [1], intercept: 0 };
/** Against the cost of one recipe on one post. */
const ENCODER_COST = 300;
/** How firmly a calibration on few posts is held to the encoder's own log-odds. */
const FEW_POSTS_RIDGE = { slope: 20, intercept: 10 };

export interface Job {
  dataset: Dataset;
  crew: Crew<Tasks>;
  progress: Progress;
  heads: number;
  calibrate: boolean;
  minAuthors: number;
  degree?: number;
  dimensions?: number;
  tuning: Omit<Tuning, 'epochs'> & { epochs?: number };
  seed: number;
  keep: boolean;
}

interface FittedMember {
  target: HeadScores;
  /** For each training post; NaN where every fit had seen it. */
  unseen: HeadScores;
  member?: Member;
  onnx?: Uint8Array;
}

export interface FittedModel {
  members: FittedMember[];
  calibration: Linear[];
  heldOutAuc: number;
}

export function withPostsCrew<T>(options: CrewOptions, use: (crew: Crew<Tasks>) => Promise<T>): Promise<T> {
  return withCrew<Tasks, T>('#posts-worker', options, use);
}

export function shareCommunity(crew: Crew<Tasks>, { community, encoderFolder }: Dataset): void {
  // No fit reads the ids, which would be most of what is sent.
  crew.open(
    [{ ...community, ids: [], threads: [] }],
    20 * community.tokens.all.length + (encoderFolder ? 1.5e9 : 0),
  );
}

function innerFolds(train: Rows, count: number, { dataset: { group, positive }, seed }: Job): Fold[] {
  const folds = Math.min(count, countDistinct(group, train));
  return groupedFolds(train, group, positive, folds, new Random(seed, 'inner', count));
}

/** Gathers the scores of some folds' test posts into the order of `train`. */
function gathering(train: Rows, folds: readonly Fold[], heads: number): (parts: HeadScores[]) => HeadScores {
  const places = new Map(Array.from(train, (row, place) => [row, place]));
  const tested = folds.map(({ test }) => test.map((row) => places.get(row) as number));
  return (parts) =>
    Array.from({ length: heads }, (_, head) => {
      const all = new Float64Array(train.length).fill(Number.NaN);
      for (const [fold, own] of tested.entries())
        for (let i = 0; i < own.length; i++) all[own[i]] = parts[fold][head][i];
      return all;
    });
}

async function fitRecipes(recipes: string[], train: Rows, target: Rows, job: Job): Promise<FittedMember[]> {
  if (recipes.length === 0) return [];
  const { crew, progress, heads, minAuthors, degree, dimensions } = job;
  const inner = job.calibrate ? innerFolds(train, INNER_FOLDS, job) : [];
  const [final, ...trials] = await Promise.all(
    [{ train, test: target }, ...inner].map((fold, index) => {
      const cost = recipes.length * fold.train.length;
      const [seed, keep] = [deriveSeed(job.seed, index), job.keep && index === 0];
      const request = {
        recipes,
        train: fold.train,
        target: fold.test,
        heads,
        minAuthors,
        degree,
        dimensions,
        seed,
        keep,
      };
      return crew.run('fit', request, cost, progress.reserve(cost));
    }),
  );
  const gathered = gathering(train, inner, heads);
  return final.map(({ scores, member }, index) => ({
    target: scores,
    unseen: gathered(trials.map((trial) => trial[index].scores)),
    member,
  }));
}

async function fitEncoder(all: Rows, target: Rows, job: Job): Promise<FittedMember[]> {
  const { crew, progress, dataset, heads, keep, tuning } = job;
  if (!dataset.encoderFolder) return [];
  const [{ train, test }] = job.calibrate
    ? innerFolds(all, ENCODER_FOLDS, job)
    : [{ train: all, test: all.slice(0, 0) }];
  const epochs = tuning.epochs ?? ENCODER_EPOCHS;
  const cost = ENCODER_COST * epochs * train.length;
  const seed = deriveSeed(job.seed, ENCODER);
  const request = {
    ...tuning,
    epochs,
    folder: dataset.encoderFolder,
    train,
    targets: [target, test],
    seed,
    keep,
  };
  const { scores, saved } = await crew.run('fineTune', request, cost, progress.reserve(cost));
  return [
    {
      target: scores[0].slice(0, heads),
      unseen: gathering(all, [{ train, test }], heads)([scores[1]]),
      member: saved && { kind: 'encoder', tokenizer: saved.tokenizer },
      onnx: saved?.onnx,
    },
  ];
}

function calibrationOf(logOdds: Float64Array, labels: Float64Array, onFewPosts: boolean): Linear {
  if (!labels.includes(0) || !labels.includes(1)) return UNCALIBRATED;
  if (!onFewPosts) return fitCalibration([logOdds], labels);
  const prior = { offsets: logOdds, interceptRidge: FEW_POSTS_RIDGE.intercept };
  const { weights, intercept } = fitLogistic([logOdds], labels, FEW_POSTS_RIDGE.slope, prior);
  return { weights: [Math.max(0.01, 1 + weights[0])], intercept };
}

/** Fits and calibrates each model on `train` alone, and scores `target`. Models share their members. */
export async function fitModels(
  models: readonly string[],
  train: Rows,
  target: Rows,
  job: Job,
): Promise<FittedModel[]> {
  const recipes = [...new Set(models.flatMap(membersOf))].filter((name) => name !== ENCODER);
  const fitted = (
    await Promise.all([fitRecipes(recipes, train, target, job), fitEncoder(train, target, job)])
  ).flat();
  const { label } = job.dataset.community;
  return models.map((model) => {
    const members = membersOf(model).map(
      (name) => fitted[name === ENCODER ? recipes.length : recipes.indexOf(name)],
    );
    const heldOut = blended(
      model,
      members.map(({ unseen }) => unseen),
    ).map((logOdds, head) => {
      const targets = train.map((row) => targetOf(label[row], head));
      const known = filterRows(range(train.length), (i) => !Number.isNaN(logOdds[i]) && targets[i] >= 0);
      return [take(logOdds, known), take(targets, known)] as const;
    });
    const calibration = heldOut.map((own) => calibrationOf(...own, membersOf(model).includes(ENCODER)));
    return { members, calibration, heldOutAuc: auc(...heldOut[0]) };
  });
}
