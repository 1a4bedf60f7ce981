// C4.5 for numeric columns and two classes (Quinlan, 1993, with the corrections of Quinlan, 1996).
import { clamp, countBelow, type Numbers, range } from '../../core/numbers.ts';
import { type ClassWeights, CutFinder, impurity, NEARLY } from './cuts.ts';
import { type DecisionTree, leafOf } from './decision-tree.ts';
import { type Node, prune, trainingErrors } from './pruning.ts';
import { type SparseRows, sortedColumns } from './rows.ts';

/** Each side of a cut needs a twentieth of the node's weight, within these bounds. */
const LEAST_SIDE = { low: 2, high: 25 };
const GAIN_MARGIN = 1e-3;

interface Cut {
  column: number;
  threshold: number;
  gain: number;
  ratio: number;
  /** The column's entries. */
  from: number;
  to: number;
}

/** Every non-zero cell, by column and then by value. Each node owns one stretch of them. */
interface Entries {
  column: Int32Array;
  indices: Int32Array;
  values: Float64Array;
}

class Grower {
  readonly #columns: SparseRows;
  readonly #finder: CutFinder;
  readonly #entries: Entries;
  readonly #spare: Entries;
  readonly #isAbove: Uint8Array;

  constructor(rows: SparseRows, finder: CutFinder) {
    this.#columns = sortedColumns(rows);
    const { starts, indices, values } = this.#columns;
    const column = new Int32Array(indices.length);
    for (let index = 0; index < rows.columns; index++) column.fill(index, starts[index], starts[index + 1]);
    this.#finder = finder;
    this.#entries = { column, indices: indices.slice(), values: values.slice() };
    this.#spare = { column: column.slice(), indices: indices.slice(), values: values.slice() };
    this.#isAbove = new Uint8Array(rows.count);
  }

  grow(rows: Int32Array, from: number, to: number): Node {
    const weights = this.#finder.weigh(rows);
    const leaf: Node = { rows, weights };
    const cut = Math.min(...weights) > NEARLY && this.#bestCut(weights, rows.length, from, to);
    if (!cut) return leaf;
    const isAbove = this.#isAbove;
    const { indices, values } = this.#entries;
    for (const row of rows) isAbove[row] = Number(cut.threshold < 0);
    for (let at = cut.from; at < cut.to; at++) isAbove[indices[at]] = Number(values[at] > cut.threshold);
    const [low, high] = [rows.filter((row) => !isAbove[row]), rows.filter((row) => isAbove[row])];
    const middle = this.#partition(from, to);
    const branch = {
      column: cut.column,
      threshold: this.#seenValue(cut),
      below: this.grow(low, from, middle),
      above: this.grow(high, middle, to),
    };
    const node = { ...leaf, branch };
    return trainingErrors(node) < trainingErrors(leaf) - GAIN_MARGIN ? node : leaf;
  }

  /** The highest gain ratio among the cuts of at least average gain. */
  #bestCut(weights: ClassWeights, count: number, start: number, end: number): Cut | undefined {
    const [finder, entries] = [this.#finder, this.#entries];
    const total = weights[0] + weights[1];
    const least = clamp(total / 20, LEAST_SIDE.low, LEAST_SIDE.high);
    if (Math.min(total + NEARLY, count) < 2 * least) return undefined;
    finder.enter(weights, count, least);
    const cuts: Cut[] = [];
    let gains = 0;
    for (let from = start, to = start; from < end; from = to) {
      const column = entries.column[from];
      while (to < end && entries.column[to] === column) to++;
      finder.search(entries, from, to);
      if (finder.candidates === 0) continue;
      // Naming one threshold among many costs bits too.
      const gain = finder.gain - Math.log2(finder.candidates) / total;
      if (gain <= NEARLY) continue;
      const below = finder.negativeBelow + finder.positiveBelow;
      const ratio = (gain * total) / impurity(below, total - below);
      cuts.push({ column, threshold: finder.threshold, gain, ratio, from, to });
      gains += gain;
    }
    let best: Cut | undefined;
    for (const cut of cuts) {
      if (cut.gain >= gains / cuts.length - GAIN_MARGIN && cut.ratio > (best?.ratio ?? 0) + NEARLY)
        best = cut;
    }
    return best;
  }

  /** Moves the entries of the rows above the cut to the end, keeping their order. */
  #partition(from: number, to: number): number {
    const { column, indices, values } = this.#entries;
    const [spare, isAbove] = [this.#spare, this.#isAbove];
    let low = from;
    let high = 0;
    for (let at = from; at < to; at++) {
      const row = indices[at];
      if (isAbove[row]) {
        spare.column[high] = column[at];
        spare.values[high] = values[at];
        spare.indices[high++] = row;
      } else {
        column[low] = column[at];
        values[low] = values[at];
        indices[low++] = row;
      }
    }
    column.set(spare.column.subarray(0, high), low);
    values.set(spare.values.subarray(0, high), low);
    indices.set(spare.indices.subarray(0, high), low);
    return low;
  }

  /** C4.5 lowers a threshold to the nearest value that the training data has. */
  #seenValue({ column, threshold }: Cut): number {
    const { starts, values, columns: rowCount } = this.#columns;
    const own = values.subarray(starts[column], starts[column + 1]);
    const seen = own[countBelow(own, threshold + NEARLY) - 1] ?? Number.NEGATIVE_INFINITY;
    return own.length < rowCount && threshold >= 0 ? Math.max(0, seen) : seen;
  }
}

function flatten({ weights, branch }: Node, tree: DecisionTree): DecisionTree {
  if (branch) {
    const node: DecisionTree[number] = [branch.column, branch.threshold, 0];
    tree.push(node);
    node[2] = flatten(branch.below, tree).length;
    flatten(branch.above, tree);
  } else tree.push(leafOf(weights));
  return tree;
}

/** `weights` should average 1, as the least size of a leaf is a weight. */
export function fitC45(rows: SparseRows, labels: Numbers, weights: Float64Array): DecisionTree {
  const finder = new CutFinder(labels, weights);
  const grown = new Grower(rows, finder).grow(range(rows.count), 0, rows.indices.length);
  return flatten(
    prune(grown, rows, (own) => finder.weigh(own)),
    [],
  );
}
