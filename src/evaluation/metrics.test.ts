import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { expectClose, pairwiseAuc } from '../../e2e/support/numbers.ts';
import { range } from '../core/numbers.ts';
import { intervalOf } from './bootstrap.ts';
import { calibrationCurve, operatingCurve } from './curves.ts';
import cases from './fixtures/scikit-learn.json' with { type: 'json' };
import { brierScore, logLoss, thresholdFigures } from './metrics.ts';
import { auc, averagePrecision, figuresOf, rank } from './ranking.ts';

describe.each(cases)('against scikit-learn, case %#', (expected) => {
  const { labels, people, weights } = expected;
  const scores = Float64Array.from(expected.scores);

  test('every figure', () => {
    const weighted = figuresOf(rank(scores, labels, people), Float64Array.from(weights));
    const { specificity: _, ...atHalf } = thresholdFigures(
      scores.map((score) => Number(score >= 0.5)),
      labels,
    );
    const figures = {
      ...atHalf,
      auc: auc(scores, labels),
      averagePrecision: averagePrecision(scores, labels),
      weightedAuc: weighted.auc,
      weightedAveragePrecision: weighted.averagePrecision,
      brier: brierScore(scores, labels),
      logLoss: logLoss(scores, labels),
    };
    for (const [name, value] of Object.entries(figures)) expect(value, name).toBeCloseTo(expected[name], 12);
  });

  test('the curves', () => {
    const bins = calibrationCurve(scores, labels);
    for (const key of ['observed', 'predicted'])
      expectClose(
        bins.map((bin) => bin[key]),
        expected.calibration[key],
        1e-12,
      );
    const curve = operatingCurve(scores, labels, range(labels.length));
    for (const key of ['sensitivity', 'falsePositiveRate']) {
      expectClose(
        curve.map((point) => point[key]),
        curve.map(({ threshold }) => expected.roc[key][expected.roc.thresholds.indexOf(threshold)]),
        1e-12,
      );
    }
  });
});

test('AUC is the share of pairs in order, however many ties', () => {
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.integer({ min: -3, max: 3 }), fc.nat(1), fc.nat(4)), { maxLength: 40 }),
      (rows) => {
        const [scores, labels, people] = [0, 1, 2].map((i) => rows.map((row) => row[i]));
        expect(figuresOf(rank(scores, labels, people)).auc.toFixed(9)).toBe(
          pairwiseAuc(scores, labels).toFixed(9),
        );
      },
    ),
  );
});

test('an event that several rows foretell is caught once', () => {
  const curve = operatingCurve(Float64Array.of(0.9, 0.8, 0.5, 0.1), [1, 1, 0, 1], [7, 7, -1, 8]);
  expect(curve.map(({ alerts, caught }) => [alerts, caught])).toEqual([
    [1, 0.5],
    [2, 0.5],
    [3, 0.5],
    [4, 1],
  ]);
});

// The t values are SciPy's t.ppf(0.975, people - 1).
test.each([
  [5, 2.776445],
  [17, 2.119905],
  [1000, 1.962341],
])('with %i people an interval widens by Student’s t of %f', (people, t) => {
  const resampled = Array.from({ length: 1001 }, (_, i) => 0.4 + i / 5000);
  const half = ((0.095 * t) / 1.959964) * Math.sqrt(people / (people - 1));
  expectClose(intervalOf(resampled, people), [0.5 - half, 0.5 + half], 1e-4);
});
