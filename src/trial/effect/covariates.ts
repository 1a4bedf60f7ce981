import { quote, UnlitError } from '../../core/errors.ts';
import { mean, type Numbers, type Rows } from '../../core/numbers.ts';
import { allOf } from '../../core/text.ts';
import { dot } from '../../learners/matrix.ts';
import type { Cell } from './points.ts';

export const INTERCEPT = '(Intercept)';
const MOST_CATEGORIES = 20;

/** One column of a model. It is fitted as (value − centre) / spread, whatever its units. */
export interface Term {
  name: string;
  centre: number;
  spread: number;
  cells: ArrayLike<Cell>;
  encode(cell: Cell): number;
  /** Standardised, at the rows analysed. */
  values: Float64Array;
}

export interface Covariate {
  name: string;
  cells: ArrayLike<Cell>;
  /** In order; the first is the reference. Empty for a number. */
  categories: string[];
  terms: Term[];
}

export function standardised({ encode, centre, spread }: Term, cell: Cell): number {
  return (encode(cell) - centre) / spread;
}

function termOf(name: string, encode: Term['encode'], cells: ArrayLike<Cell>, rows: Rows): Term {
  const values = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) values[i] = encode(cells[rows[i]]);
  const centre = mean(values);
  for (let i = 0; i < rows.length; i++) values[i] -= centre;
  const spread = Math.sqrt(dot(values, values) / rows.length);
  for (let i = 0; i < rows.length; i++) values[i] /= spread;
  return { name, centre, spread, cells, encode, values };
}

/** In the order in which they come. */
export function categoriesIn(cells: ArrayLike<Cell>, rows: Rows): string[] {
  const categories = new Set<string>();
  for (let i = 0; i < rows.length; i++) categories.add(cells[rows[i]] as string);
  return [...categories];
}

/** A number is one term. Categories are compared with the first in alphabetical order. */
export function covariateOf(name: string, cells: ArrayLike<Cell>, rows: Rows): Covariate {
  const first = cells[rows[0]];
  if (rows.every((row) => cells[row] === first))
    throw new UnlitError(
      'not-enough-data',
      `${quote(name)} is ${JSON.stringify(first)} at every decision point analysed.`,
      'Leave it out of the moderators and controls.',
    );
  if (typeof first === 'number')
    return { name, cells, categories: [], terms: [termOf(name, (cell) => cell as number, cells, rows)] };
  const categories = categoriesIn(cells, rows).sort();
  if (categories.length > MOST_CATEGORIES)
    throw new UnlitError(
      'bad-input',
      `${quote(name)} is text with ${categories.length} different values, and a covariate may have ${MOST_CATEGORIES}.`,
      'Merge them, or turn it into a number.',
    );
  const terms = categories
    .slice(1)
    .map((own) => termOf(`${name}=${own}`, (cell) => Number(cell === own), cells, rows));
  return { name, cells, categories, terms };
}

/** The effect in such a category has no error to go with it. Often it is a misspelling. */
export function refuseLoneCategory(
  { name, cells, categories }: Covariate,
  person: Numbers,
  rows: Rows,
): void {
  for (const category of categories) {
    const first = person[rows.find((row) => cells[row] === category) as number];
    if (rows.some((row) => cells[row] === category && person[row] !== first)) continue;
    const problem = `Only one person has ${quote(category)} for the moderator ${quote(name)}.`;
    throw new UnlitError('not-enough-data', problem, 'Correct it, or merge it with another category.');
  }
}

/** Names the first term that those before it determine, by Cholesky's method on their correlations. */
export function refuseCollinear(terms: readonly Term[], role: string): void {
  const lower: number[][] = [];
  for (const { name, values } of terms) {
    const own: number[] = [];
    for (const [j, above] of lower.entries())
      own.push((dot(values, terms[j].values) / values.length - dot(own, above)) / above[j]);
    const unexplained = 1 - dot(own, own);
    if (unexplained < 1e-9) {
      const slopes = [...own];
      for (let j = own.length - 1; j >= 0; j--) {
        for (let k = j + 1; k < own.length; k++) slopes[j] -= lower[k][j] * slopes[k];
        slopes[j] /= lower[j][j];
      }
      const others = terms.filter((_, j) => Math.abs(slopes[j]) > 1e-4).map((term) => quote(term.name));
      throw new UnlitError(
        'bad-input',
        `The ${role} are collinear: ${quote(name)} follows from ${allOf(others)}.`,
        'Leave one of them out.',
      );
    }
    lower.push([...own, Math.sqrt(unexplained)]);
  }
}
