import { expect, test } from 'vitest';
import { expectClose } from '../../e2e/support/numbers.ts';
import { sigmoid } from '../core/numbers.ts';
import { Random } from '../core/random.ts';
import { fitHierarchical } from './hierarchical.ts';
import { fitLogistic } from './logistic.ts';

const PLANTED = [0.8, -0.6, 0.5, 0, 0, 0];

/** People's intercepts have a deviation of 1.5. */
function sample(people, each) {
  const random = new Random(3);
  const own = Array.from({ length: people }, () => random.normal(0, 1.5));
  const person = Array.from({ length: people * each }, (_, row) => row % people);
  const columns = PLANTED.map((weight) => ({
    values: Float64Array.from(person, () => random.normal(0, 1)),
    family: weight ? 'signal' : 'noise',
    expected: 0,
  }));
  const labels = person.map((who, row) =>
    Number(
      random.chance(
        sigmoid(columns.reduce((z, { values }, j) => z + PLANTED[j] * values[row], own[who] - 1)),
      ),
    ),
  );
  return { columns, labels, person };
}

test('at the variances it chose, it is ridge regression with a column for each person', () => {
  const { columns, labels, person } = sample(8, 60);
  const fitted = fitHierarchical(columns, labels, person);
  const deviations = columns.map(({ family }) => Math.sqrt(fitted.variances[family]));
  const indicators = Array.from({ length: 8 }, (_, who) =>
    person.map((own) => (own === who) * Math.sqrt(fitted.personVariance)),
  );
  const scaled = columns.map(({ values }, j) => values.map((value) => value * deviations[j]));
  const { weights, intercept } = fitLogistic([...scaled, ...indicators], labels, 1);
  expectClose(
    [...fitted.weights, fitted.intercept],
    [...deviations.map((deviation, j) => deviation * weights[j]), intercept],
    2e-3,
  );
});

test('it finds planted weights and how much people differ, and holds noise down', () => {
  const { columns, labels, person } = sample(150, 60);
  const { weights, variances, personVariance } = fitHierarchical(columns, labels, person);
  expectClose(weights, PLANTED, 0.08);
  expect(Math.sqrt(personVariance)).toBeCloseTo(1.5, 0.4);
  expect(variances.noise).toBeLessThan(variances.signal / 20);
});

test('classes that a column separates give finite weights', () => {
  const labels = Array.from({ length: 400 }, (_, row) => Number(row < 4));
  const values = Float64Array.from(labels, (label) => 10 * label);
  const { weights, intercept } = fitHierarchical([{ values, family: 'one', expected: 0 }], labels);
  expect(sigmoid(intercept)).toBeLessThan(0.01);
  expect(sigmoid(intercept + 10 * weights[0])).toBeGreaterThan(0.9);
  expect(weights[0]).toBeLessThan(5);
});
