import { expect } from 'vitest';

export function expectClose(actual, expected, tolerance) {
  expect(actual.length).toBe(expected.length);
  const worst = Array.from(actual).reduce(
    (most, value, i) => Math.max(most, Math.abs(value - expected[i])),
    0,
  );
  expect(worst).toBeLessThanOrEqual(tolerance);
}

/** AUC by its definition, as a reference. */
export function pairwiseAuc(scores, labels) {
  const [positives, negatives] = [1, 0].map((label) =>
    Array.from(scores).filter((_, i) => labels[i] === label),
  );
  let wins = 0;
  for (const high of positives) for (const low of negatives) wins += high > low ? 1 : high === low ? 0.5 : 0;
  return wins / (positives.length * negatives.length);
}

/** Numbers from -1 to 1, the same as `sequence` gives in scripts/reference. */
export function sequence(count, seed) {
  let state = seed;
  return Float32Array.from({ length: count }, () => {
    state = (state * 48271) % 2147483647;
    return (2 * state) / 2147483647 - 1;
  });
}
