import { expect, test } from 'vitest';
import { columnsOf, readingOf } from './burst.ts';

test('a burst goes by event times, keeps gaps, and leaves out what the phone lacks', () => {
  const readings = [
    { timeStamp: 990, accelerationIncludingGravity: { x: null, y: null, z: null }, rotationRate: null },
    { timeStamp: 1000.2, accelerationIncludingGravity: { x: 0, y: null, z: 9.806_649 }, rotationRate: null },
    {
      timeStamp: 1016.9,
      accelerationIncludingGravity: null,
      rotationRate: { alpha: 1, beta: 2, gamma: Number.NaN },
    },
  ].flatMap((event) => readingOf(event) ?? []);
  expect(columnsOf(readings)).toEqual({
    offsets: [0, 17],
    channels: { acc_x: [0, null], acc_z: [9.8066, null], gyro_x: [null, 1], gyro_y: [null, 2] },
  });
});
