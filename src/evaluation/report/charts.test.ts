import { expect, test } from 'vitest';
import { chart } from './charts.ts';

function drawn(height) {
  const points = [0, height].map((y, x) => [x, y]);
  return String(
    chart({ title: 'ROC', note: '', x: {}, y: {}, lines: [{ name: 'a', colour: 'red', points }] }),
  );
}

test('a chart is the same each time, and shares its clip path with no other', () => {
  expect(drawn(1)).toBe(drawn(1));
  const [one, other] = [1, 2].map((height) => /<clipPath id="(.+?)"/.exec(drawn(height))[1]);
  expect(one).not.toBe(other);
  expect(drawn(1)).toContain(`url(#${one})`);
});
