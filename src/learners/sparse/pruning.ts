// C4.5's error-based pruning, with subtree raising, at a confidence of 25%.
import { concatRows, type Rows } from '../../core/numbers.ts';
import { type ClassWeights, NEARLY } from './cuts.ts';
import { type SparseRows, valueAt } from './rows.ts';

export interface Node {
  rows: Rows;
  weights: ClassWeights;
  branch?: { column: number; threshold: number; below: Node; above: Node };
}

const CONFIDENCE = 0.25;
/** The normal deviate that is exceeded with that probability. */
const DEVIATE = 0.6744897501960817;
/** The simpler tree wins unless it is worse by more errors than this. */
const SLACK = 0.1 + NEARLY;

function summed(cost: (weights: ClassWeights) => number): (node: Node) => number {
  const known = new WeakMap<Node, number>();
  const total = (node: Node): number => {
    const { branch, weights } = node;
    if (!branch) return cost(weights);
    const value = known.get(node) ?? total(branch.below) + total(branch.above);
    known.set(node, value);
    return value;
  };
  return total;
}

/** The upper confidence limit of the errors among `total` rows. */
function likelyErrors(total: number, errors: number): number {
  if (total < NEARLY) return 0;
  if (errors < 1) {
    const ifNone = total * (1 - CONFIDENCE ** (1 / total));
    return ifNone + errors * (likelyErrors(total, 1) - ifNone);
  }
  if (errors + 0.5 >= total) return Math.max(total, errors);
  const [rate, square] = [(errors + 0.5) / total, DEVIATE ** 2 / total];
  const reach = Math.sqrt(square * (rate * (1 - rate) + square / 4));
  return (total * (rate + square / 2 + reach)) / (1 + square);
}

export const trainingErrors = summed(([negatives, positives]) => Math.min(negatives, positives));
const estimatedErrors = summed(([negatives, positives]) =>
  likelyErrors(negatives + positives, Math.min(negatives, positives)),
);

export function prune(root: Node, data: SparseRows, weigh: (rows: Rows) => ClassWeights): Node {
  const receiving = (node: Node, extra: Rows): Node => {
    if (extra.length === 0) return node;
    const [negatives, positives] = weigh(extra);
    const weights: ClassWeights = [node.weights[0] + negatives, node.weights[1] + positives];
    const { branch } = node;
    const [low, high]: number[][] = [[], []];
    if (branch) {
      for (const row of extra) (valueAt(data, row, branch.column) > branch.threshold ? high : low).push(row);
    }
    return {
      // Lazy, as most raisings are only tried.
      get rows() {
        return concatRows([node.rows, extra]);
      },
      weights,
      branch: branch && {
        ...branch,
        below: receiving(branch.below, Int32Array.from(low)),
        above: receiving(branch.above, Int32Array.from(high)),
      },
    };
  };
  const pruned = (node: Node): Node => {
    if (!node.branch) return node;
    const [below, above] = [pruned(node.branch.below), pruned(node.branch.above)];
    const leaf = { rows: node.rows, weights: node.weights };
    const kept = { ...leaf, branch: { ...node.branch, below, above } };
    const size = ({ weights }: Node): number => weights[0] + weights[1];
    const [larger, smaller] = size(above) >= size(below) - NEARLY ? [above, below] : [below, above];
    const raised = receiving(larger, smaller.rows);
    const [asLeaf, asKept, asRaised] = [leaf, kept, raised].map(estimatedErrors);
    if (asLeaf <= Math.min(asKept, asRaised) + SLACK) return leaf;
    return asRaised <= asKept + SLACK ? pruned(raised) : kept;
  };
  return pruned(root);
}
