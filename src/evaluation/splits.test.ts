import fc from 'fast-check';
import { expect, test } from 'vitest';
import { range } from '../core/numbers.ts';
import { Random } from '../core/random.ts';
import { groupedFolds, overTimeFolds, randomFolds } from './splits.ts';

const dataSets = fc.array(fc.tuple(fc.nat(7), fc.nat(1)), { minLength: 1, maxLength: 80 }).map((rows) => ({
  rows: range(rows.length),
  people: rows.map(([person]) => person),
  labels: rows.map(([, label]) => label),
}));
const forAll = (check) => fc.assert(fc.property(dataSets, fc.integer({ min: 2, max: 8 }), fc.nat(), check));
const spread = (counts) => Math.max(...counts) - Math.min(...counts);

function expectPartition(folds, rows) {
  expect(Int32Array.from(folds.flatMap(({ test: own }) => [...own])).sort()).toEqual(rows);
  for (const fold of folds) expect(Int32Array.from([...fold.train, ...fold.test]).sort()).toEqual(rows);
}

test('grouped folds keep each person on one side and spread those with events', () => {
  forAll(({ rows, people, labels }, count, seed) => {
    const folds = groupedFolds(rows, people, labels, count, new Random(seed));
    const peopleIn = (own) => new Set([...own].map((row) => people[row]));
    expectPartition(folds, rows);
    for (const fold of folds)
      expect([...peopleIn(fold.train)].filter((person) => peopleIn(fold.test).has(person))).toEqual([]);
    expect(spread(folds.map((fold) => peopleIn(fold.test).size))).toBeLessThanOrEqual(1);
    expect(
      spread(folds.map((fold) => peopleIn(fold.test.filter((row) => labels[row])).size)),
    ).toBeLessThanOrEqual(1);
  });
});

test('random folds are stratified', () => {
  forAll(({ rows, labels }, count, seed) => {
    const folds = randomFolds(rows, labels, count, new Random(seed));
    expectPartition(folds, rows);
    expect(spread(folds.map((fold) => fold.test.filter((row) => labels[row]).length))).toBeLessThanOrEqual(1);
  });
});

test('over time, no label is trained on that was settled after a test row of that person', () => {
  forAll(({ rows, people, labels }, count) => {
    const knownAt = rows.map((row) => row + 1 + 5 * labels[row]);
    for (const fold of overTimeFolds(rows, people, rows, knownAt, count)) {
      for (const tested of fold.test)
        expect(
          [...fold.train].filter((row) => people[row] === people[tested] && knownAt[row] > tested),
        ).toEqual([]);
    }
  });
  const folds = overTimeFolds(range(6), [0, 0, 0, 0, 0, 0], range(6), [1, 3, 3, 4, 5, 6], 2);
  expect(folds.map((fold) => [[...fold.train], [...fold.test]])).toEqual([
    [[0], [2, 3]],
    [
      [0, 1, 2, 3],
      [4, 5],
    ],
  ]);
});
