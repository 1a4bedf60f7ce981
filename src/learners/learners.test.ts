import { expect, test } from 'vitest';
import { expectClose } from '../../e2e/support/numbers.ts';
import { sigmoid } from '../core/numbers.ts';
import { Random } from '../core/random.ts';
import { boost, boostedScores } from './boosting.ts';
import reference from './fixtures/scikit-learn.json' with { type: 'json' };
import { fitLogistic } from './logistic.ts';
import { fitRates } from './rates.ts';
import { trainRounds } from './stopping.ts';

const matrixOf = (rows) => ({
  rows: rows.length,
  columns: rows[0].length,
  values: Float32Array.from(rows.flat(), (v) => v ?? Number.NaN),
});
const firstOf = (generator, count) => Array.from({ length: count }, () => generator.next().value);

test('logistic regression matches scikit-learn', () => {
  const { weights, intercept } = fitLogistic(
    [0, 1, 2].map((j) => reference.x.map((row) => row[j])),
    reference.labels,
    2,
  );
  expectClose([...weights, intercept], [...reference.weights, reference.intercept], 1e-6);
});

test('boosted trees match scikit-learn, missing values included', () => {
  const data = matrixOf(reference.gaps);
  const settings = { depth: 3, leafWeight: 1e-3, ridge: 5, learningRate: 0.3, columnShare: 1, rowShare: 1 };
  expectClose(
    boostedScores(firstOf(boost(data, reference.labels, new Random(1), settings), 11), data),
    reference.boosted,
    1e-5,
  );
});

test('trees can split on whether a value is missing, and survive JSON', () => {
  const labels = Array.from({ length: 200 }, (_, i) => i % 2);
  const trees = firstOf(
    boost(matrixOf(labels.map((label) => [label ? null : 3])), labels, new Random(1)),
    60,
  );
  const [missing, present] = boostedScores(JSON.parse(JSON.stringify(trees)), matrixOf([[null], [99]])).map(
    sigmoid,
  );
  expect(missing).toBeGreaterThan(0.9);
  expect(present).toBeLessThan(0.1);
});

test('rates shrink to the overall rate, and smooth across midnight', () => {
  const levels = Array.from({ length: 2400 }, (_, i) => i % 24);
  const labels = levels.map((level) => Number(level === 0));
  const overall = 100.5 / 2401;
  expectClose(
    fitRates(levels, labels, 25)
      .map(sigmoid)
      .filter((_, level) => level % 24 === 0),
    [102 / (100 + 2 / overall), overall],
    1e-12,
  );
  const smooth = fitRates(levels, labels, 24, 1);
  expect(smooth[23]).toBeCloseTo(smooth[1], 12);
  expect(smooth[23]).toBeGreaterThan(smooth[12] + 1);
});

test('training stops after its patience and keeps the best round', async () => {
  const scores = [1, 3, 2, 2, 9];
  let round = 0;
  expect(
    await trainRounds(
      () => round++,
      { limit: 5, patience: 2 },
      (model) => scores[model],
    ),
  ).toEqual({ model: 1, rounds: 2 });
  expect(round).toBe(4);
  expect(await trainRounds(() => round++, { limit: 7, patience: 2 })).toEqual({ model: 10, rounds: 7 });
});
