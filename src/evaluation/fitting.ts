import { concatRows, mean, type Rows, take } from '../core/numbers.ts';
import type { Progress } from '../core/progress.ts';
import { deriveSeed, Random } from '../core/random.ts';
import type { Linear } from '../learners/logistic.ts';
import { calibrated, fitCalibration, thresholdForBudget } from './calibration.ts';
import { countDistinct, type Examples, positivesOf } from './examples.ts';
import { auc } from './ranking.ts';
import { type Fold, groupedFolds } from './splits.ts';

export interface FitRequest {
  train: Rows;
  /** Rows of other people. A learner that stops early judges by them, and every learner scores them. */
  heldOut: Rows;
  /** More rows to score. */
  target: Rows;
  /** How many epochs or trees to fit, where earlier fits have settled it. */
  rounds?: number;
  seed: number;
  /** Whether the fitted value itself is wanted. */
  keep: boolean;
}

export interface FitResult<Fitted> {
  /** Log-odds. */
  heldOut: Float64Array;
  target: Float64Array;
  rounds: number;
  fitted?: Fitted;
}

export interface Learner<Fitted = unknown> {
  /** Seeds its randomness. */
  name: string;
  /** Roughly the microseconds that training on one row takes, and scoring one. */
  cost: { train: number; score: number };
  /** Fit it once, on all but one inner fold, instead of on every inner fold and then on all. */
  once?: boolean;
  fit(request: FitRequest, cost: number, onProgress: (share: number) => void): Promise<FitResult<Fitted>>;
}

/** One learner, or several whose log-odds are blended. */
export interface Model<Fitted = unknown> {
  name: string;
  members: Learner<Fitted>[];
}

export interface Recipe {
  /** Folds of the training people that choose rounds, blend, calibration and threshold. With 0, scores stay raw and the threshold is 0.5. */
  innerFolds: number;
  /** Training keeps at most this many negative rows for each positive one. */
  negativesPerPositive: number;
  alertsPerDay: number;
}

export interface FittedModel<Fitted> {
  name: string;
  members: FitResult<Fitted>[];
  calibration: Linear;
  threshold: number;
  /** On training people that each member had not seen. */
  heldOutAuc: number;
  /** For the target rows. */
  risk: Float64Array;
}

export interface Fitting {
  examples: Examples;
  recipe: Recipe;
  progress: Progress;
  seed: number;
  keep?: boolean;
}

interface Plan extends Fitting {
  train: Rows;
  target: Rows;
  sample: Rows;
  /** The share of the negative rows that the sample keeps. */
  negativeShare: number;
  inner: Fold[];
}

interface CrossFitted<Fitted> {
  final: FitResult<Fitted>;
  /** The log-odds of each inner fold's people, from a fit that had not seen them. */
  unseen: Float64Array[];
}

const NO_ROWS: Rows = new Int32Array(0);
/** Fewer negatives than this are quick to train on, so they are all kept. */
const FEW_NEGATIVES = 3000;

function planFor(fitting: Fitting, train: Rows, target: Rows): Plan {
  const { examples, recipe, seed } = fitting;
  const positives = positivesOf(examples, train);
  const wanted = Math.max(FEW_NEGATIVES, recipe.negativesPerPositive * positives.length);
  const negativeShare = Math.min(1, wanted / (train.length - positives.length));
  const random = new Random(seed, 'sample');
  const sample = train.filter((row) => examples.label[row] === 1 || random.chance(negativeShare));
  const folds = Math.min(recipe.innerFolds, countDistinct(examples.person, positives));
  const inner = groupedFolds(sample, examples.person, examples.label, folds, new Random(seed, 'inner'));
  return { ...fitting, train, target, sample, negativeShare, inner };
}

async function crossFit<Fitted>(learner: Learner<Fitted>, plan: Plan): Promise<CrossFitted<Fitted>> {
  const { inner, sample, target, keep = false } = plan;
  // Reserved before anything runs, so that the progress bar knows its whole length.
  const reserve = (name: string | number, { train, test }: Fold, isFinal: boolean) => {
    const request = { train, heldOut: test, target: isFinal ? target : NO_ROWS, keep: keep && isFinal };
    const cost =
      learner.cost.train * train.length + learner.cost.score * (test.length + request.target.length);
    const onProgress = plan.progress.reserve(cost);
    const seed = deriveSeed(plan.seed, learner.name, name);
    return (rounds?: number): Promise<FitResult<Fitted>> =>
      learner.fit({ ...request, seed, rounds }, cost, onProgress);
  };
  if (learner.once && inner.length > 0) {
    const final = await reserve('once', inner[inner.length - 1], true)();
    return { final, unseen: [final.heldOut] };
  }
  const fitAll = reserve('all', { train: sample, test: NO_ROWS }, true);
  const trials = await Promise.all(inner.map((fold, index) => reserve(index, fold, false)()));
  const rounds = trials.length > 0 ? Math.round(mean(trials.map((trial) => trial.rounds))) : undefined;
  return { final: await fitAll(rounds), unseen: trials.map((trial) => trial.heldOut) };
}

function tune(
  members: CrossFitted<unknown>[],
  plan: Plan,
): Pick<FittedModel<unknown>, 'calibration' | 'threshold' | 'heldOutAuc'> {
  const { examples, negativeShare } = plan;
  const shared = Math.min(...members.map(({ unseen }) => unseen.length));
  if (shared === 0) {
    const weights = members.map(() => 1 / members.length);
    return { calibration: { weights, intercept: 0 }, threshold: 0.5, heldOutAuc: Number.NaN };
  }
  const rows = concatRows(plan.inner.slice(-shared).map(({ test }) => test));
  const logOdds = members.map(({ unseen }) =>
    Float64Array.from(unseen.slice(-shared).flatMap((part) => [...part])),
  );
  const labels = take(examples.label, rows);
  const { weights, intercept } = fitCalibration(logOdds, labels);
  // Thinning the negatives multiplied every odds by 1 / negativeShare.
  const calibration = { weights, intercept: intercept + Math.log(negativeShare) };
  const risk = calibrated(calibration, logOdds);
  const people = new Set(take(examples.person, rows));
  const days = countDistinct(
    examples.personDay,
    plan.train.filter((row) => people.has(examples.person[row])),
  );
  const standsFor = labels.map((label) => (label === 1 ? 1 : 1 / negativeShare));
  const threshold = thresholdForBudget(risk, standsFor, plan.recipe.alertsPerDay * days);
  return { calibration, threshold, heldOutAuc: auc(risk, labels) };
}

/** Fits, blends, calibrates and thresholds each model on `train` alone, then scores `target`. */
export function fitModels<Fitted>(
  models: readonly Model<Fitted>[],
  train: Rows,
  target: Rows,
  fitting: Fitting,
): Promise<FittedModel<Fitted>[]> {
  const plan = planFor(fitting, train, target);
  const learners = new Set(models.flatMap(({ members }) => members));
  const fits = new Map([...learners].map((learner) => [learner, crossFit(learner, plan)]));
  return Promise.all(
    models.map(async ({ name, members }) => {
      const done = await Promise.all(
        members.map((member) => fits.get(member) as Promise<CrossFitted<Fitted>>),
      );
      const tuned = tune(done, plan);
      const risk = calibrated(
        tuned.calibration,
        done.map(({ final }) => final.target),
      );
      return { name, members: done.map(({ final }) => final), ...tuned, risk };
    }),
  );
}
