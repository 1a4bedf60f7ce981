import { expect, test } from 'vitest';
import { Random } from '../core/random.ts';
import { correlation, entropy, mutualInformation, rankCorrelation } from './association.ts';
import expected from './fixtures/association.json' with { type: 'json' };

test('entropy, mutual information and correlation match SciPy and scikit-learn', () => {
  expect(entropy(expected.places)).toBeCloseTo(expected.entropy, 12);
  expect(mutualInformation(expected.places, expected.labels.map(String))).toBeCloseTo(
    expected.information,
    12,
  );
  const { r, p, count } = correlation([...expected.x, Number.NaN], [...expected.y, 1], new Random(1));
  expect([count, r.toFixed(10)]).toEqual([25, expected.r.toFixed(10)]);
  expect(Math.abs(p - expected.p)).toBeLessThan(0.03);
});

test('rank correlation matches SciPy, with ties and an unknown value', () => {
  const { r } = rankCorrelation(
    [...expected.x.map(Math.floor), 0.5],
    [...expected.y, Number.NaN],
    new Random(1),
  );
  expect(r).toBeCloseTo(expected.rounded_rho, 12);
});
