import { expect, test } from 'vitest';
import { normalAbove } from '../core/distributions.ts';
import reference from './fixtures/tests.json' with { type: 'json' };
import { weightedF1, weightedPrecision } from './metrics.ts';
import { pairedTest } from './paired-test.ts';

test.each(reference.paired)('the paired t-test matches SciPy: %#', ({ a, b, t, p }) => {
  expect(pairedTest(a, b)).toMatchObject({ t: expect.closeTo(t, 9), p: expect.closeTo(p, 9) });
});

test('equal folds differ by nothing', () => {
  expect(pairedTest([0.7, 0.8], [0.7, 0.8])).toEqual({ difference: 0, t: 0, p: 1 });
});

test('weighted F1 and precision match scikit-learn', () => {
  expect(weightedF1(reference.flagged, reference.labels)).toBeCloseTo(reference.weightedF1, 12);
  expect(weightedPrecision(reference.flagged, reference.labels)).toBeCloseTo(reference.weightedPrecision, 12);
});

test('the normal tail matches SciPy, far out too', () => {
  for (const [i, z] of reference.deviates.entries())
    expect(normalAbove(z) / reference.above[i]).toBeCloseTo(1, 10);
});
