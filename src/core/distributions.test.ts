import { expect, test } from 'vitest';
import { normalCritical, studentBeyond, studentCritical } from './distributions.ts';

// From R's pt, qt and qnorm.
test.each([
  [12, 95, 9.70549771367738e-21],
  [9, 8, 1.85311842964301e-5],
  [-40, 3, 3.43806807891585e-5],
  [4.5, 1000, 7.59307102649824e-6],
])('the far tail of t = %d on %d degrees keeps its digits', (t, degrees, expected) => {
  expect(studentBeyond(t, degrees) / expected).toBeCloseTo(1, 9);
});

test('critical values', () => {
  const expected = { 1: 12.7062047361747, 2: 4.30265272974946, 34: 2.03224450931772, 5000: 1.96043855170651 };
  for (const [degrees, value] of Object.entries(expected))
    expect(studentCritical(0.05, Number(degrees))).toBeCloseTo(value, 9);
  expect(normalCritical(0.05)).toBeCloseTo(1.959963984540054, 9);
  expect(normalCritical(1)).toBeCloseTo(0, 9);
});
