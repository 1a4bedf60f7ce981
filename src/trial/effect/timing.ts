// A covariate measured after the assignment can carry its effect, and adjusting for it biases the estimate.
import { quote, UnlitError } from '../../core/errors.ts';
import { filterRows, type Rows } from '../../core/numbers.ts';
import { categoriesIn } from './covariates.ts';
import type { Cell, Points } from './points.ts';

/** The columns of a decisions table that are filled in at the assignment or later. */
export const AFTER_ASSIGNMENT = [
  'treated',
  'option',
  'message',
  'delivered',
  'delivery',
  'opened',
  'helped',
  'outcome',
  'outcome_time',
];

const IMPOSSIBLE = 1e-9;

export function measuredAfter(name: string, evidence = ''): UnlitError {
  return new UnlitError(
    'bad-input',
    `${quote(name)} is not known before the assignment${evidence && `: ${evidence}`}.`,
    'Moderators and controls must be, or they bias the effect. Leave it out.',
  );
}

/**
 * Whether the assignment leans on `valueAt` further than chance allows. If each value is fixed before
 * its own draw, Σ (A − p)·x is a martingale, and Azuma and Hoeffding's inequality bounds its size.
 */
export function defiesChance(
  { treated, probability }: Points,
  rows: Rows,
  valueAt: (row: number) => number,
  centre = 0,
): boolean {
  let lean = 0;
  let squares = 0;
  for (let i = 0; i < rows.length; i++) {
    const value = valueAt(rows[i]) - centre;
    lean += (treated[rows[i]] - probability[rows[i]]) * value;
    squares += value * value;
  }
  return 2 * Math.exp((-2 * lean * lean) / squares) < IMPOSSIBLE;
}

/** Refuses a covariate that the data prove to be late, whatever its name. `rows` are those randomised. */
export function refuseLate(points: Points, rows: Rows, name: string, cells: ArrayLike<Cell>): void {
  const { outcome } = points;
  const known = filterRows(rows, (row) => cells[row] !== undefined);
  const isAnswered = (row: number): boolean => !Number.isNaN(outcome[row]);
  const isCopy = known.every((row) => !isAnswered(row) || cells[row] === outcome[row]);
  if (isCopy && new Set(Array.from(known.filter(isAnswered), (row) => cells[row])).size > 1)
    throw measuredAfter(name, 'it equals the outcome');

  const leansOn = (among: Rows, valueAt: (row: number) => number): boolean => {
    let total = 0;
    for (let i = 0; i < among.length; i++) total += valueAt(among[i]);
    return defiesChance(points, among, valueAt, total / among.length);
  };
  if (known.length < rows.length && leansOn(rows, (row) => Number(cells[row] === undefined)))
    throw measuredAfter(name, 'whether it is filled in depends on the assignment');
  const first = cells[known[0]];
  const categories = typeof first === 'string' ? categoriesIn(cells, known).slice(0, 20) : [];
  const leans =
    typeof first === 'number'
      ? leansOn(known, (row) => cells[row] as number)
      : categories.some((own) => leansOn(known, (row) => Number(cells[row] === own)));
  if (leans)
    throw measuredAfter(name, 'it differs by assignment far more than the stated probabilities allow');
}
