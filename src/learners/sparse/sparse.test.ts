import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../../e2e/support/numbers.ts';
import { sigmoid } from '../../core/numbers.ts';
import { Random } from '../../core/random.ts';
import { CLASSIC_LEARNERS, classify } from './classifier.ts';
import { treeLogOdds } from './decision-tree.ts';
import reference from './fixtures/scikit-learn.json' with { type: 'json' };
import { fitSparseLogistic, sparseLinearScores } from './logistic.ts';
import { fromDense } from './rows.ts';
import { fitStump } from './stump.ts';

const sparse = (rows) => fromDense(rows, rows[0].length);
const fitted = (name, rows, labels, degree) =>
  CLASSIC_LEARNERS[name](sparse(rows), labels, { random: new Random(1), degree });

describe('against scikit-learn', () => {
  const { train, labels } = reference;
  const unseen = sparse(reference.test);

  test.each([1, 2, 3])('the SVM of degree %i has its margins', (degree) => {
    expectClose(classify(fitted('svm', train, labels, degree), unseen), reference.svm[degree], 0.02);
  });

  test('ridge logistic regression has its log-odds', () => {
    const model = fitSparseLogistic(sparse(train), labels, { ridge: 2 });
    expectClose(sparseLinearScores(model, unseen), reference.logistic, 2e-3);
  });

  test('a weighted stump has its probabilities', () => {
    const stump = fitStump(sparse(train), labels, Float64Array.from(reference.weights));
    expectClose(treeLogOdds(stump, unseen).map(sigmoid), reference.stump, 1e-6);
  });
});

describe.each(Object.keys(CLASSIC_LEARNERS))('%s', (name) => {
  test('learns a rule, and scores an empty row', () => {
    const rows = Array.from({ length: 40 }, (_, i) => [i % 2, i % 3, 0, 7]);
    const model = fitted(
      name,
      rows,
      rows.map(([first]) => first),
    );
    const scores = classify(
      model,
      sparse([
        [1, 1, 0, 7],
        [0, 1, 0, 7],
        [0, 0, 0, 0],
      ]),
    );
    expect([...scores].map(Math.sign)).toEqual([1, -1, -1]);
  });

  test('falls back on the commoner class with no columns', () => {
    const model = fitted(name, Array(9).fill([]), [1, 1, 1, 1, 1, 1, 1, 0, 0]);
    expect(classify(model, sparse([[]]))[0]).toBeGreaterThan(0);
  });
});

test.each(['c45', 'boosted-stumps', 'boosted-c45'])(
  '%s treats unstored zeros as it does any value',
  (name) => {
    const row = fc.array(fc.constantFrom(0, 0, 0, 1, 2, 5, -1, -3), { minLength: 5, maxLength: 5 });
    fc.assert(
      fc.property(fc.array(row, { minLength: 20, maxLength: 80 }), (rows) => {
        const labels = rows.map((own, i) => Number(own[0] - own[1] + (i % 3) > 1));
        const full = rows.map((own) => own.map((value) => value + 10));
        const [a, b] = [rows, full].map((own) => classify(fitted(name, own, labels), sparse(own)));
        expectClose(a.map(sigmoid), b.map(sigmoid), 1e-6);
      }),
      { seed: 1, numRuns: 60 },
    );
  },
);
