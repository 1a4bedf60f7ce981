import { type Numbers, sum } from '../../core/numbers.ts';
import { NEARLY } from './cuts.ts';
import { type DecisionTree, treeLogOdds } from './decision-tree.ts';
import type { SparseRows } from './rows.ts';

export type TreeLearner = (rows: SparseRows, labels: Numbers, weights: Float64Array) => DecisionTree;

const ROUNDS = 10;

/** The tree with each leaf replaced by its vote. */
function voting(tree: DecisionTree, vote: number): DecisionTree {
  return tree.map((node) => (node.length === 3 ? node : [node[0] > 0 ? vote : -vote]));
}

/** AdaBoost.M1 by reweighting (Freund and Schapire, 1996). The trees' outputs add up to log-odds. */
export function fitAdaBoost(rows: SparseRows, labels: Numbers, learn: TreeLearner): DecisionTree[] {
  let weights = new Float64Array(rows.count).fill(1);
  const trees: DecisionTree[] = [];
  while (trees.length < ROUNDS) {
    const tree = learn(rows, labels, weights);
    const wrong = treeLogOdds(tree, rows).map((logOdds, row) => Number(logOdds > 0 !== (labels[row] === 1)));
    const error = sum(weights.map((weight, row) => weight * wrong[row])) / rows.count;
    // A perfect or a useless tree cannot be given a vote. The first then stands alone.
    if (error < NEARLY || error > 0.5 - NEARLY) return trees.length > 0 ? trees : [tree];
    trees.push(voting(tree, Math.log((1 - error) / error)));
    weights = weights.map((weight, row) => weight / (2 * (wrong[row] ? error : 1 - error)));
  }
  return trees;
}
