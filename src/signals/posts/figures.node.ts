import { mean, standardDeviation, take } from '../../core/numbers.ts';
import { STATUSES } from '../../core/records.ts';
import { calibrationSlope } from '../../evaluation/calibration.ts';
import type { Predictions } from '../../evaluation/cross-validate.ts';
import { thresholdFigures, weightedF1, weightedPrecision } from '../../evaluation/metrics.ts';
import { pairedTest } from '../../evaluation/paired-test.ts';
import { auc } from '../../evaluation/ranking.ts';
import type { Fold } from '../../evaluation/splits.ts';
import type { Summary } from '../../evaluation/summary.ts';
import { type Chances, statusAt } from './chances.ts';
import type { Dataset } from './dataset.node.ts';
import {
  type ClassFigures,
  FOLD_MEASURES,
  type FoldMeasure,
  type PostFigures,
  type PostMetrics,
} from './metrics.node.ts';
import { LEARNERS } from './models.ts';

const flagged = (risks: Float64Array): Float64Array => risks.map((risk) => Number(risk >= 0.5));

const MEASURES: Record<FoldMeasure, (risks: Float64Array, labels: Float64Array) => number> = {
  weightedF1: (risks, labels) => weightedF1(flagged(risks), labels),
  auc,
  weightedPrecision: (risks, labels) => weightedPrecision(flagged(risks), labels),
  accuracy: (risks, labels) => thresholdFigures(flagged(risks), labels).accuracy,
};

function byMeasure<T>(work: (measure: FoldMeasure) => T): Record<FoldMeasure, T> {
  return Object.fromEntries(FOLD_MEASURES.map((measure) => [measure, work(measure)])) as Record<
    FoldMeasure,
    T
  >;
}

function spread(values: number[]): PostFigures['byFold']['auc'] {
  const known = values.filter(Number.isFinite);
  return { values, mean: mean(known), deviation: standardDeviation(known) };
}

/** Adds the paper's measures to each model's figures. */
export function withPaperMeasures(
  figures: Summary['models'],
  { rows, positive }: Dataset,
  predictions: Predictions,
  folds: readonly Fold[],
): Record<string, PostFigures> {
  const entries = Object.entries(figures).map(
    ([name, { alertsPerDay: _alerts, eventsCaught: _events, ...own }]) => {
      const risk = predictions.models.get(name)?.risk ?? [];
      const byFold = byMeasure((measure) =>
        spread(folds.map(({ test }) => MEASURES[measure](take(risk, test), take(positive, test)))),
      );
      return [
        name,
        { ...own, weightedF1: MEASURES.weightedF1(take(risk, rows), take(positive, rows)), byFold },
      ];
    },
  );
  const all: Record<string, PostFigures> = Object.fromEntries(entries);
  for (const [name, own] of Object.entries(all)) {
    const first = all[`${LEARNERS.find((learner) => name.startsWith(learner))}-1`];
    if (!first || first === own) continue;
    own.againstModel1 = byMeasure((measure) =>
      pairedTest(own.byFold[measure].values, first.byFold[measure].values),
    );
  }
  return all;
}

export function classFigures({ rows, community }: Dataset, chances: Chances): PostMetrics['classes'] {
  const entries = STATUSES.map((status, index): [string, ClassFigures] => {
    const [own, truth] = [
      take(chances[index], rows),
      rows.map((row) => Number(community.label[row] === index)),
    ];
    const takenFor = { quit: 0, smoking: 0, unclear: 0 };
    const members = rows.filter((_, i) => truth[i] === 1);
    for (const row of members) takenFor[statusAt(chances, row)]++;
    const figures = {
      posts: members.length,
      auc: auc(own, truth),
      f1: thresholdFigures(
        rows.map((row) => Number(statusAt(chances, row) === status)),
        truth,
      ).f1,
      meanChance: mean(own),
      calibrationSlope: calibrationSlope(own, truth),
      takenFor,
    };
    return [status, figures];
  });
  return Object.fromEntries(entries) as PostMetrics['classes'];
}
