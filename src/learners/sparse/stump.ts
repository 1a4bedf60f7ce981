import { type Numbers, range } from '../../core/numbers.ts';
import { CutFinder } from './cuts.ts';
import { type DecisionTree, leafOf } from './decision-tree.ts';
import { type SparseRows, sortedColumns } from './rows.ts';

/** The single cut that leaves the least entropy. */
export function fitStump(rows: SparseRows, labels: Numbers, weights: Float64Array): DecisionTree {
  const columns = sortedColumns(rows);
  const finder = new CutFinder(labels, weights);
  const [negatives, positives] = finder.weigh(range(rows.count));
  finder.enter([negatives, positives], rows.count, 0);
  let best: DecisionTree = [leafOf([negatives, positives])];
  let bestGain = 0;
  for (let column = 0; column < columns.count; column++) {
    finder.search(columns, columns.starts[column], columns.starts[column + 1], bestGain);
    if (finder.gain <= bestGain) continue;
    const { threshold, negativeBelow, positiveBelow } = finder;
    bestGain = finder.gain;
    best = [
      [column, threshold, 2],
      leafOf([negativeBelow, positiveBelow]),
      leafOf([negatives - negativeBelow, positives - positiveBelow]),
    ];
  }
  return best;
}
