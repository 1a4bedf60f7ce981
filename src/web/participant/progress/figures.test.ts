import { expect, test } from 'vitest';
import { DAY, HOUR } from '../../../core/time.ts';
import { busiestHours, countByHour, countByPlace, riskyMoments, savings, smokeFree } from './figures.ts';

const at = (hours, event, more) => ({ id: `${hours}`, time: hours * HOUR, event, ...more });
const LOG = [
  at(-5, 'smoke', { place: 'bar' }),
  at(10, 'craving', { level: 3 }),
  at(30, 'lapse', { place: 'home' }),
  at(31, 'lapse', { place: 'home' }),
  at(40, 'craving', { level: 4 }),
];

test('only smoking after the quit date ends a smoke-free stretch', () => {
  expect(smokeFree(LOG, 0, 2 * DAY)).toEqual({ current: 17 * HOUR, longest: 30 * HOUR });
  expect(smokeFree(LOG, 0, 31 * HOUR - 5).current).toBe(0);
});

test('a lapse costs one cigarette, and nothing is saved that the baseline cannot tell', () => {
  expect(savings({ cigarettes_per_day: 11, pack_price: 12 }, LOG, 0, 2 * DAY)).toEqual({
    cigarettes: 20,
    money: 12,
  });
  expect(savings({ cigarettes_per_day: 0.5 }, LOG, 0, 2 * DAY)).toEqual({ cigarettes: 0 });
  expect(savings(null, LOG, 0, 2 * DAY)).toEqual({});
});

test('risky hours are local, leave out mild cravings and may pass midnight', () => {
  // The tests run 5½ hours ahead of UTC in 1970.
  const hours = countByHour(riskyMoments(LOG)).flatMap((count, hour) => Array(count).fill(hour));
  expect(hours).toEqual([0, 11, 12, 21]);
  const counts = Object.assign(Array(24).fill(0), { 23: 2, 0: 1, 1: 2, 12: 4 });
  expect(busiestHours(counts, 3)).toBe(23);
  expect(countByPlace(LOG)).toEqual([
    ['home', 2],
    ['bar', 1],
  ]);
});
