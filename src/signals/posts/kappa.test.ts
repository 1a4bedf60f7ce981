import { expect, test } from 'vitest';
import { agreementOf } from './kappa.ts';

// From statsmodels 0.15.0's `cohens_kappa`. Its last interval runs past −1, where ours stops.
test.each([
  ['106 10 4, 22 28 10, 2 12 6', [0.4285714285714285, 0.32329979345440496, 0.533843063688452]],
  ['40 1 3, 0 17 5, 6 2 26', [0.7335423197492162, 0.6188284410334601, 0.8482561984649724]],
  ['1 9 0, 8 2 0, 0 0 0', [-0.7, -1, -0.3885876882195828]],
])('kappa and its interval for %s are statsmodels’', (cells, expected) => {
  const { kappa, interval } = agreementOf(cells.split(', ').map((row) => row.split(' ').map(Number)));
  expect([kappa, ...interval]).toEqual(expected.map((value) => expect.closeTo(value, 7)));
});

test('kappa is undefined with no posts, and with only one label in use', () => {
  const only = (count) =>
    agreementOf([
      [count, 0],
      [0, 0],
    ]);
  expect(only(0)).toEqual({ posts: 0, observed: null, kappa: null, interval: null });
  expect(only(9)).toEqual({ posts: 9, observed: 1, kappa: null, interval: null });
});
