import { logit, mean, type Numbers, range, sigmoid } from '../core/numbers.ts';
import type { Random } from '../core/random.ts';
import { binColumns } from './bins.ts';
import type { Matrix } from './matrix.ts';
import { addTreeScores, growTree, type Tree, type TreeSettings } from './tree.ts';

export interface BoostingSettings extends TreeSettings {
  /** The share of the columns, and of the rows, that each tree sees. */
  columnShare: number;
  rowShare: number;
}

export const BOOSTING_DEFAULTS: BoostingSettings = {
  depth: 6,
  leafWeight: 2,
  ridge: 5,
  learningRate: 0.07,
  columnShare: 0.25,
  rowShare: 0.7,
};

/**
 * Gradient boosting of the log loss (Friedman, 2001) on binned columns. It yields trees without
 * end, the first being the constant base rate; their sum is the log-odds.
 */
export function* boost(
  data: Matrix,
  labels: Numbers,
  random: Random,
  settings = BOOSTING_DEFAULTS,
): Generator<Tree, never> {
  const columns = binColumns(data);
  const columnsPerTree = Math.max(
    Math.min(columns.length, 4),
    Math.round(columns.length * settings.columnShare),
  );
  const everyRow = range(data.rows);
  const scores = new Float64Array(data.rows);
  const derivatives = new Float64Array(2 * data.rows);
  let tree: Tree = logit(mean(labels));
  for (;;) {
    yield tree;
    addTreeScores(tree, data, scores);
    const rows = everyRow.filter(() => random.chance(settings.rowShare));
    for (const row of rows) {
      const probability = sigmoid(scores[row]);
      derivatives[2 * row] = probability - labels[row];
      derivatives[2 * row + 1] = probability * (1 - probability);
    }
    tree = growTree(random.shuffle(columns).slice(0, columnsPerTree), rows, derivatives, settings);
  }
}

export function boostedScores(trees: readonly Tree[], data: Matrix): Float64Array {
  const scores = new Float64Array(data.rows);
  for (const tree of trees) addTreeScores(tree, data, scores);
  return scores;
}
