import { expect, test } from 'vitest';
import { mean, standardDeviation } from '../../core/numbers.ts';
import { Random } from '../../core/random.ts';
import { beta, binomial } from './draws.ts';

const random = new Random(1);

test.each([
  ['binomial', () => binomial(random, 20, 0.1), 2, 1.8],
  ['large binomial', () => binomial(random, 3000, 0.7), 2100, 630],
  ['beta', () => beta(random, 0.1, 0.2), 0.1, 0.018],
  ['two-peaked beta', () => beta(random, 0.3, 0.999), 0.3, 0.21],
])('a %s variate has its mean and variance', (_, draw, centre, variance) => {
  const draws = Array.from({ length: 10_000 }, draw);
  expect(Math.abs(mean(draws) - centre)).toBeLessThan(0.04 * Math.sqrt(variance));
  expect(standardDeviation(draws) ** 2 / variance).toBeCloseTo(1, 1);
});
