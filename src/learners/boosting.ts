import { logit, mean, type Numbers, sigmoid } from '../core/numbers.ts';
import type { Random } from '../core/random.ts';
import { binColumns } from './bins.ts';
import type { Matrix } from './matrix.ts';
import { addTreeScores, type Tree } from './tree.ts';
import { type Draw, type TreeSettings, treeGrower } from './tree-growing.ts';

export interface BoostingSettings extends TreeSettings {
  /** The share of the columns, and of the rows, that each tree sees. */
  columnShare: number;
  rowShare: number;
}

const BOOSTING_DEFAULTS: BoostingSettings = {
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
  const baseRate = logit(mean(labels));
  const scores = new Float64Array(data.rows).fill(baseRate);
  const derivatives = new Float64Array(2 * data.rows);
  const grow = treeGrower(scores, derivatives, columnsPerTree, settings);
  const order = new Int32Array(data.rows);
  const draw = (): Draw => {
    let drawn = 0;
    for (let row = 0; row < data.rows; row++) {
      if (random.chance(settings.rowShare)) {
        order[drawn++] = row;
        const probability = sigmoid(scores[row]);
        derivatives[2 * row] = probability - labels[row];
        derivatives[2 * row + 1] = probability * (1 - probability);
      } else order[data.rows - 1 - row + drawn] = row;
    }
    return { rows: order.subarray(0, drawn), rest: order.subarray(drawn) };
  };
  yield baseRate;
  for (;;) {
    const rows = draw();
    yield grow(random.shuffle(columns).slice(0, columnsPerTree), rows);
  }
}

export function boostedScores(trees: readonly Tree[], data: Matrix): Float64Array {
  const scores = new Float64Array(data.rows);
  for (const tree of trees) addTreeScores(tree, data, scores);
  return scores;
}
