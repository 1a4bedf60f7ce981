import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nearestAmong } from './neighbours.ts';

test('the tree finds what comparing with every point finds, ties included', () => {
  const point = fc.array(fc.integer({ min: -4, max: 4 }), { minLength: 3, maxLength: 3 });
  const agrees = (points) => {
    const search = nearestAmong(points.map((own) => Float64Array.from(own)));
    const expected = points.map((own, index) => {
      const distances = points.map((other, at) =>
        at === index ? Infinity : other.reduce((total, value, i) => total + (value - own[i]) ** 2, 0),
      );
      return distances.indexOf(Math.min(...distances));
    });
    expect(points.map((_, index) => search(index))).toEqual(expected);
  };
  fc.assert(fc.property(fc.array(point, { minLength: 2, maxLength: 150, size: 'max' }), agrees), {
    seed: 1,
    numRuns: 30,
  });
});
