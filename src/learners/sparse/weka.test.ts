import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hasShared, parseCsv, read, SHARED } from '../../../e2e/support/files.ts';
import { sigmoid } from '../../core/numbers.ts';
import { Random } from '../../core/random.ts';
import { CLASSIC_LEARNERS, classify } from './classifier.ts';
import { fromDense } from './rows.ts';

const folder = join(SHARED, 'reference/weka/diabetes');

function load(name) {
  const records = parseCsv(read(folder, name)).map(Object.values);
  return {
    rows: fromDense(
      records.map((cells) => cells.map(Number)),
      8,
    ),
    labels: records.map((cells) => Number(cells[8] === 'tested_positive')),
  };
}

describe.skipIf(!hasShared)('against Weka 3.6.14 on the Pima diabetes data', () => {
  test.each([
    ['bayes', 'NaiveBayes'],
    ['logistic', 'Logistic'],
    ['c45', 'J48'],
    ['svm', 'SMO'],
    ['boosted-stumps', 'AdaBoostM1-DecisionStump'],
    ['boosted-c45', 'AdaBoostM1-J48'],
  ])('%s agrees with %s on every test row', (learner, wekaName) => {
    const { rows, labels } = load('train.csv');
    const fitted = CLASSIC_LEARNERS[learner](rows, labels, { random: new Random(1) });
    const scores = [...classify(JSON.parse(JSON.stringify(fitted)), load('test.csv').rows)];
    const expected = parseCsv(read(folder, `${wekaName}.predictions.csv`));
    expect(scores.map((score) => score > 0)).toEqual(
      expected.map((row) => row.predicted === 'tested_positive'),
    );
    const chance = learner === 'svm' ? (score) => Number(score > 0) : sigmoid;
    const gaps = scores.map((score, row) => Math.abs(chance(score) - expected[row].p_tested_positive));
    expect(Math.max(...gaps)).toBeLessThan(1e-3);
  });
});
