import { expect, test } from 'vitest';
import { expectClose } from '../../../e2e/support/numbers.ts';
import { resample } from '../../../e2e/support/windows.ts';
import { range } from '../../core/numbers.ts';
import { Random } from '../../core/random.ts';
import { carriedOtherwise } from './augment.ts';
import { tomekLinks } from './downsample.ts';
import { encode, fitEncoding, widthOf } from './encoding.ts';
import numpy from './fixtures/numpy.json' with { type: 'json' };
import { INPUTS } from './series.ts';
import { statisticNames, windowStatistics } from './statistics.ts';
import { cellsOf } from './windows.ts';

const START = Date.UTC(2024, 4, 1, 5, 55);
const { windows } = resample(
  numpy.window.map(([acc_x, acc_y, acc_z], step) => ({ time: START + step * 12_000, acc_x, acc_y, acc_z })),
);

test('window statistics match NumPy and SciPy, and an absent sensor has none', () => {
  const names = statisticNames(['acc', 'light', 'time']);
  const { values } = windowStatistics(windows, range(1), ['acc', 'light', 'time']);
  const own = names.filter((name) => name.startsWith('acc'));
  expectClose(
    values.subarray(0, own.length),
    own.map((name) => numpy.expected[name]),
    1e-5,
  );
  expect([...values.subarray(own.length)]).toEqual([...Array(14).fill(Number.NaN), 6 * 12]);
});

test('the paper’s protocol has five columns, and the default keeps every axis', () => {
  expect(widthOf(fitEncoding(windows, range(1), INPUTS, true))).toBe(5);
  expect(
    new Set(fitEncoding(windows, range(1), INPUTS, false).columns.map(({ series }) => series)).size,
  ).toBe(10);
});

test('encoding scales, holds the last reading through a gap and flags an absent sensor', () => {
  const encoding = {
    columns: [
      { series: 'acc_x', mean: 1, deviation: 2 },
      { series: 'light', mean: 3, deviation: 1 },
    ],
    flags: ['light'],
    time: 'circle',
  };
  const encoded = encode(windows, range(1), encoding);
  const expected = (step) => [(numpy.window[step][0] - 1) / 2, 0, 1, 1, 0];
  expectClose(encoded.subarray(0, 5), expected(1), 1e-6);
  expectClose(encoded.subarray(8 * 5, 9 * 5), expected(6), 1e-6);
});

test('augmenting turns each reading without changing its length', () => {
  const cells = cellsOf(windows, 0);
  const turned = carriedOtherwise(cells, new Random(1));
  const lengths = (of) => [1, 2, 3].map((step) => Math.hypot(of[step], of[25 + step], of[50 + step]));
  expectClose(lengths(turned), lengths(cells), 1e-5);
  expect(turned[1]).not.toBeCloseTo(cells[1]);
});

test('a Tomek link needs each point to be the other’s nearest', () => {
  expect([
    ...tomekLinks(
      [0, 10, 1, 13, 14].map((x) => Float64Array.of(x)),
      2,
    ),
  ]).toEqual([2]);
});
