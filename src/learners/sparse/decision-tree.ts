import { clamp } from '../../core/numbers.ts';
import type { ClassWeights } from './cuts.ts';
import { type SparseRows, valueAt } from './rows.ts';

/**
 * Nodes in preorder. A leaf is [log-odds]. A branch is [column, threshold, above]: a row at or below
 * the threshold goes on to the next node, and any other to node `above`.
 */
export type DecisionTree = ([logOdds: number] | [column: number, threshold: number, above: number])[];

const MOST_LOG_ODDS = 30;

export function leafOf([negatives, positives]: ClassWeights): [number] {
  const logOdds = Math.log(Math.max(0, positives) / Math.max(0, negatives));
  return [clamp(logOdds || 0, -MOST_LOG_ODDS, MOST_LOG_ODDS)];
}

/** With one cell to read, finding it is quicker than spreading out the row. */
function stumpLogOdds(
  [[column, threshold = 0], [below], [above]]: DecisionTree,
  rows: SparseRows,
): Float64Array {
  return new Float64Array(rows.count).map((_, row) =>
    valueAt(rows, row, column) <= threshold ? below : above,
  );
}

export function treeLogOdds(tree: DecisionTree, rows: SparseRows): Float64Array {
  if (tree.length === 3) return stumpLogOdds(tree, rows);
  const { starts, indices, values } = rows;
  const cells = new Float64Array(rows.columns);
  const logOdds = new Float64Array(rows.count);
  for (let row = 0; row < rows.count; row++) {
    for (let at = starts[row]; at < starts[row + 1]; at++) cells[indices[at]] = values[at];
    let place = 0;
    for (let node = tree[0]; node.length === 3; node = tree[place])
      place = cells[node[0]] <= node[1] ? place + 1 : node[2];
    logOdds[row] = tree[place][0];
    for (let at = starts[row]; at < starts[row + 1]; at++) cells[indices[at]] = 0;
  }
  return logOdds;
}
