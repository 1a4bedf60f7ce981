import type { Matrix } from './matrix.ts';

/** A leaf is its value. `threshold: null` sends every value left, and only missing ones right. */
export type Tree =
  number | { column: number; threshold: number | null; missingLeft: boolean; left: Tree; right: Tree };

export function addTreeScores(tree: Tree, { rows, columns, values }: Matrix, scores: Float64Array): void {
  for (let row = 0; row < rows; row++) {
    let node = tree;
    while (typeof node !== 'number') {
      const value = values[row * columns + node.column];
      const goesLeft = Number.isNaN(value)
        ? node.missingLeft
        : node.threshold === null || value <= node.threshold;
      node = goesLeft ? node.left : node.right;
    }
    scores[row] += node;
  }
}
