import type { Numbers } from '../../core/numbers.ts';
import type { Cell } from './points.ts';
import type { Pair } from './tallies.ts';

export interface Balance {
  name: string;
  /** In group 0 and in group 1. For a category, the share who are in it. */
  means: Pair<number>;
  /** Group 1 less group 0, in their pooled standard deviation. */
  difference: number;
}

function balanceOfValues(
  name: string,
  cells: readonly Cell[],
  groups: Numbers,
  encode: (cell: Cell) => number,
): Balance[] {
  const [counts, totals, squares] = [0, 1, 2].map(() => [0, 0]);
  for (const [row, cell] of cells.entries()) {
    if (cell === undefined) continue;
    counts[groups[row]]++;
    totals[groups[row]] += encode(cell);
    squares[groups[row]] += encode(cell) ** 2;
  }
  const means: Pair<number> = [totals[0] / counts[0], totals[1] / counts[1]];
  const variance = (group: number): number =>
    (squares[group] - counts[group] * means[group] ** 2) / (counts[group] - 1);
  const spread = Math.sqrt((variance(0) + variance(1)) / 2);
  return spread > 1e-6 ? [{ name, means, difference: (means[1] - means[0]) / spread }] : [];
}

/** How alike two randomised groups are in a covariate, or in each of its categories. Nothing if it does not vary. */
export function balanceOf(name: string, cells: readonly Cell[], groups: Numbers): Balance[] {
  const categories = [...new Set(cells.filter((cell) => typeof cell === 'string'))].sort();
  if (categories.length === 0) return balanceOfValues(name, cells, groups, Number);
  return categories.flatMap((own) =>
    balanceOfValues(`${name}=${own}`, cells, groups, (cell) => Number(cell === own)),
  );
}
