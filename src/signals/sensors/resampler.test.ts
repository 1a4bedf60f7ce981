import fc from 'fast-check';
import { expect, test } from 'vitest';
import { resample } from '../../../e2e/support/windows.ts';
import { Random } from '../../core/random.ts';
import { cellsOf } from './windows.ts';

const START = Date.UTC(2024, 4, 1, 10);
const every = (seconds, until) =>
  Array.from({ length: Math.ceil(until / seconds) }, (_, i) => ({
    time: START + Math.round(i * seconds * 1000),
    acc_x: i * seconds,
  }));
const contents = ({ windows, dropped }) => ({
  ...windows,
  dropped,
  place: 0,
  pages: Array.from(windows.person, (_, i) => cellsOf(windows, i)),
});

test.each([12, 1, 0.02])('a reading every %s s gives the same 25 rows', (seconds) => {
  const { windows } = resample(every(seconds, 300));
  expect([...windows.end]).toEqual([START + 300_000]);
  expect([...cellsOf(windows, 0).subarray(0, 25)]).toEqual(
    Array.from({ length: 25 }, (_, step) => 12 * step),
  );
  expect([windows.sensors[0], windows.minutes[0]]).toEqual([0b0001, 0b11111]);
});

test('a window needs three of its five minutes, and the others are counted', () => {
  const atMinutes = (...minutes) => minutes.map((minute) => ({ time: START + minute * 60_000, light: 1 }));
  const { windows, dropped } = resample([
    ...atMinutes(0, 2, 4, 5, 5.5, 6, 6.5),
    { time: START + 8 * 60_000 },
  ]);
  expect([windows.count, windows.minutes[0], dropped.get(0)]).toEqual([1, 0b10101, 1]);
});

test('sensors that arrive in rows of their own share a step', () => {
  const { windows } = resample(every(12, 300), [{ time: START + 5000, light: 40 }]);
  expect([cellsOf(windows, 0)[0], cellsOf(windows, 0)[9 * 25], windows.sensors[0]]).toEqual([0, 40, 0b1001]);
});

test('a window filled at once takes later rows as any other does', () => {
  const whole = every(12, 300).map((row, step) => ({ time: row.time + 6000, acc_x: step % 4 ? step : null }));
  const later = [0, 1, 2].map((step) => ({
    time: START + step * 12_000 + (step === 1 ? 0 : 9000),
    acc_x: -1,
  }));
  const { windows } = resample(whole, later);
  expect([...cellsOf(windows, 0).subarray(0, 5)]).toEqual([-1, -1, 2, 3, Number.NaN]);
  expect(contents(resample(whole, later))).toEqual(contents(resample(later, whole)));
});

test('order, batching and repeats never change the result', () => {
  const row = fc.record({
    person: fc.nat(1),
    time: fc.nat(100).map((step) => START + step * 6000),
    trigger: fc.constantFrom(0, 1, 4),
    acc_x: fc.option(fc.integer({ min: -9, max: 9 })),
  });
  fc.assert(
    fc.property(fc.array(row, { minLength: 40, maxLength: 200 }), fc.nat(), (rows, seed) => {
      const shuffled = new Random(seed).shuffle([...rows, ...rows.slice(20)]);
      expect(contents(resample(shuffled.slice(0, 30), shuffled.slice(30)))).toEqual(contents(resample(rows)));
    }),
  );
});
