import type { Numbers } from '../../core/numbers.ts';
import type { Random } from '../../core/random.ts';
import type { Linear } from '../logistic.ts';
import { fitAdaBoost } from './adaboost.ts';
import { type Bayes, bayesLogOdds, fitBayes } from './bayes.ts';
import { fitC45 } from './c45.ts';
import { type DecisionTree, treeLogOdds } from './decision-tree.ts';
import { fitSparseLogistic, sparseLinearScores } from './logistic.ts';
import type { SparseRows } from './rows.ts';
import { fitStump } from './stump.ts';
import { fitKernelSvm, fitLinearSvm, type KernelMachine, kernelMargins } from './svm.ts';

export type Classifier =
  | ({ kind: 'linear' } & Linear)
  | ({ kind: 'bayes' } & Bayes)
  | { kind: 'trees'; trees: DecisionTree[] }
  | ({ kind: 'kernel' } & KernelMachine);

/** `labels` must hold both 0 and 1. `degree` is that of the SVM's kernel. */
export type SparseLearner = (
  rows: SparseRows,
  labels: Numbers,
  options: { random: Random; degree?: number },
) => Classifier;

/** With the settings that are Weka's defaults. */
export const CLASSIC_LEARNERS = {
  bayes: (rows, labels) => ({ kind: 'bayes', ...fitBayes(rows, labels) }),
  logistic: (rows, labels) => ({
    kind: 'linear',
    ...fitSparseLogistic(rows, labels, { ridge: 2e-8, standardise: true }),
  }),
  c45: (rows, labels) => ({
    kind: 'trees',
    trees: [fitC45(rows, labels, new Float64Array(rows.count).fill(1))],
  }),
  svm: (rows, labels, { random, degree = 1 }) =>
    degree === 1
      ? { kind: 'linear', ...fitLinearSvm(rows, labels, random) }
      : { kind: 'kernel', ...fitKernelSvm(rows, labels, degree, random) },
  'boosted-stumps': (rows, labels) => ({ kind: 'trees', trees: fitAdaBoost(rows, labels, fitStump) }),
  'boosted-c45': (rows, labels) => ({ kind: 'trees', trees: fitAdaBoost(rows, labels, fitC45) }),
} satisfies Record<string, SparseLearner>;

/** Log-odds, or an SVM's margin. Above 0 means the positive class. */
export function classify(classifier: Classifier, rows: SparseRows): Float64Array {
  switch (classifier.kind) {
    case 'linear':
      return sparseLinearScores(classifier, rows);
    case 'bayes':
      return bayesLogOdds(classifier, rows);
    case 'kernel':
      return kernelMargins(classifier, rows);
    case 'trees':
      return classifier.trees
        .map((tree) => treeLogOdds(tree, rows))
        .reduce((total, next) => total.map((value, row) => value + next[row]));
  }
}
