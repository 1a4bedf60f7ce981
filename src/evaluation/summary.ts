import { filterRows, groupRows, mean, median, type Rows, take } from '../core/numbers.ts';
import { Random } from '../core/random.ts';
import { type Interval, intervalOf, resamplePeople } from './bootstrap.ts';
import { calibrationSlope } from './calibration.ts';
import { type Comparison, compare, type Within } from './comparison.ts';
import type { Predictions } from './cross-validate.ts';
import { countDistinct, type Examples, positivesOf, type Tally, tally } from './examples.ts';
import { brierScore, logLoss, type ThresholdFigures, thresholdFigures } from './metrics.ts';
import { auc, figuresOf, figuresUnder, type Ranking, type RankingFigures, rank } from './ranking.ts';

export interface ModelFigures extends ThresholdFigures {
  /** Over all out-of-fold predictions. */
  auc: number;
  aucInterval: Interval;
  averagePrecision: number;
  averagePrecisionInterval: Interval;
  /** Over only those pairs of rows that one fitted model scored. */
  aucWithinFolds: number;
  /** The mean of each person's own AUC. */
  aucWithinPeople: number;
  medianPersonAuc: number;
  brier: number;
  logLoss: number;
  meanRisk: number;
  calibrationSlope: number;
  alertsPerDay: number;
  eventsCaught: number;
}

export interface FoldFigures {
  train: Tally;
  test: Tally;
  auc: Record<string, number>;
  threshold: Record<string, number>;
}

export interface PersonFigures {
  rows: number;
  positives: number;
  auc: Record<string, number>;
}

export interface Summary {
  data: Tally;
  models: Record<string, ModelFigures>;
  baselines: Record<string, ModelFigures>;
  comparisons: Comparison[];
  folds: FoldFigures[];
  /** Best first, so that the order says nothing of who is who. */
  people: PersonFigures[];
}

interface Scope {
  examples: Examples;
  predictions: Predictions;
  rows: Rows;
  byFold: Map<number, Rows>;
  byPerson: Map<number, Rows>;
  resamples: Float64Array[];
  days: number;
  events: number;
}

interface Measured extends Within {
  figures: ModelFigures;
  foldAucs: number[];
  personAucs: number[];
}

function overAllPairs(parts: readonly RankingFigures[]): number {
  let ordered = 0;
  let pairs = 0;
  for (const figures of parts) {
    if (figures.pairs > 0) ordered += figures.auc * figures.pairs;
    pairs += figures.pairs;
  }
  return ordered / pairs;
}

export function pairWeightedAuc(rankings: Ranking[]): number {
  return overAllPairs(rankings.map((ranking) => figuresOf(ranking)));
}

function personWeightedAuc(people: number[], aucs: number[], weights?: Float64Array): number {
  let total = 0;
  let count = 0;
  for (let i = 0; i < aucs.length; i++) {
    if (Number.isNaN(aucs[i])) continue;
    const weight = weights ? weights[people[i]] : 1;
    total += aucs[i] * weight;
    count += weight;
  }
  return total / count;
}

function eventsIn(examples: Examples, rows: Rows): number {
  return countDistinct(examples.event, positivesOf(examples, rows));
}

function measure(
  name: string,
  { examples, predictions, rows, byFold, byPerson, resamples, days, events }: Scope,
): Measured {
  const { risk, thresholds } = predictions.models.get(name) ?? { risk: [], thresholds: [] };
  const ranked = (part: Rows): Ranking =>
    rank(take(risk, part), take(examples.label, part), take(examples.person, part));
  const pooled = ranked(rows);
  const resampled = figuresUnder(pooled, resamples);
  const foldRankings = [...byFold.values()].map(ranked);
  const personAucs = [...byPerson.values()].map((own) => auc(take(risk, own), take(examples.label, own)));
  const people = [...byPerson.keys()];
  const foldsResampled = foldRankings.map((ranking) => figuresUnder(ranking, resamples));
  const withinFolds = {
    value: pairWeightedAuc(foldRankings),
    resampled: resamples.map((_, index) => overAllPairs(foldsResampled.map((fold) => fold[index]))),
  };
  const withinPeople = {
    value: personWeightedAuc(people, personAucs),
    resampled: resamples.map((weights) => personWeightedAuc(people, personAucs, weights)),
  };

  const [risks, labels] = [take(risk, rows), take(examples.label, rows)];
  const isAlert = (row: number): boolean => risk[row] >= thresholds[predictions.fold[row]];
  const alerts = filterRows(rows, isAlert);
  const overall = figuresOf(pooled);
  const figures: ModelFigures = {
    auc: overall.auc,
    aucInterval: intervalOf(
      resampled.map((figure) => figure.auc),
      people.length,
    ),
    averagePrecision: overall.averagePrecision,
    averagePrecisionInterval: intervalOf(
      resampled.map((figure) => figure.averagePrecision),
      people.length,
    ),
    aucWithinFolds: withinFolds.value,
    aucWithinPeople: withinPeople.value,
    medianPersonAuc: median(personAucs.filter(Number.isFinite)),
    brier: brierScore(risks, labels),
    logLoss: logLoss(risks, labels),
    meanRisk: mean(risks),
    calibrationSlope: calibrationSlope(risks, labels),
    alertsPerDay: alerts.length / days,
    eventsCaught: eventsIn(examples, alerts) / events,
    ...thresholdFigures(
      rows.map((row) => Number(isAlert(row))),
      labels,
    ),
  };
  const foldAucs = foldRankings.map((ranking) => figuresOf(ranking).auc);
  return { figures, withinFolds, withinPeople, foldAucs, personAucs };
}

/** Every figure for the tested ones among `rows`. All models share the same resamples of people. */
export function summarise(
  examples: Examples,
  predictions: Predictions,
  options: { rows: Rows; baselines: readonly string[]; seed: number; fewRowsEach?: boolean },
): Summary {
  const rows = filterRows(options.rows, (row) => predictions.fold[row] >= 0);
  const byFold = new Map([...groupRows(rows, predictions.fold)].sort(([a], [b]) => a - b));
  const byPerson = groupRows(rows, examples.person);
  const resamples = resamplePeople([...byPerson.keys()], new Random(options.seed, 'resample'));
  const data = tally(examples, rows);
  const scope = {
    examples,
    predictions,
    rows,
    byFold,
    byPerson,
    resamples,
    days: data.days,
    events: eventsIn(examples, rows),
  };
  const all = [...predictions.models.keys()].map((name) => ({ name, ...measure(name, scope) }));
  const baselines = all.filter(({ name }) => options.baselines.includes(name));
  const models = all.filter((measured) => !baselines.includes(measured));
  const byName = <T>(list: typeof all, pick: (measured: (typeof all)[number]) => T): Record<string, T> =>
    Object.fromEntries(list.map((measured) => [measured.name, pick(measured)]));
  const judged = all[0].personAucs.filter(Number.isFinite).length;
  const everyone = options.fewRowsEach ? byPerson.size : judged;
  const standing = ({ auc: own }: PersonFigures): number =>
    Number.isNaN(own[all[0].name]) ? -1 : own[all[0].name];

  return {
    data,
    models: byName(models, ({ figures }) => figures),
    baselines: byName(baselines, ({ figures }) => figures),
    comparisons: models.flatMap((model) =>
      baselines.map((baseline) => compare(model, baseline, judged, everyone)),
    ),
    folds: [...byFold].map(([fold, test], index) => ({
      train: predictions.training[fold],
      test: tally(examples, test),
      auc: byName(all, ({ foldAucs }) => foldAucs[index]),
      threshold: byName(all, ({ name }) => predictions.models.get(name)?.thresholds[fold] as number),
    })),
    people: [...byPerson.values()]
      .map((own, index) => ({
        rows: own.length,
        positives: positivesOf(examples, own).length,
        auc: byName(all, ({ personAucs }) => personAucs[index]),
      }))
      .sort((a, b) => standing(b) - standing(a) || b.rows - a.rows),
  };
}
