// Without covariates the equations are linear in each point's weight and weighted outcome, so all of
// a person's points with one assignment can be a single row. Such a fit is exact, and very quick.
import type { Rows } from '../../core/numbers.ts';
import type { Design } from './equations.ts';
import { type Points, weightOf } from './points.ts';

/** Of one person under one assignment. All three are weighted. */
export interface Tally {
  answered: number;
  missing: number;
  /** The sum of the outcomes that are known. */
  total: number;
}

/** Untreated, then treated. */
export type Pair<T> = [T, T];

export function tallied(points: Points, rows: Rows, numerator: number): Pair<Tally>[] {
  const people = new Map<number, Pair<Tally>>();
  const empty = (): Tally => ({ answered: 0, missing: 0, total: 0 });
  for (const row of rows) {
    const pair = people.get(points.person[row]) ?? [empty(), empty()];
    people.set(points.person[row], pair);
    const own = pair[points.treated[row]];
    const weight = weightOf(points.treated[row], points.probability[row], numerator);
    if (Number.isNaN(points.outcome[row])) own.missing += weight;
    else {
      own.answered += weight;
      own.total += weight * points.outcome[row];
    }
  }
  return [...people.values()];
}

/** Missing outcomes take the value in `assumed` for their assignment, or are left out where it has none. */
export function designOfTallies(
  tallies: readonly Pair<Tally>[],
  numerator: number,
  assumed: readonly (number | undefined)[] = [],
): Design {
  const [person, treated, centred, weight, outcome] = Array.from(
    { length: 5 },
    () => new Float64Array(2 * tallies.length),
  );
  let [people, row] = [0, 0];
  for (const pair of tallies) {
    const first = row;
    for (let arm = 0; arm < 2; arm++) {
      const { answered, missing, total } = pair[arm];
      const filled = assumed[arm] === undefined ? 0 : missing;
      if (answered + filled === 0) continue;
      person[row] = people;
      treated[row] = arm;
      centred[row] = arm - numerator;
      weight[row] = answered + filled;
      outcome[row++] = (total + filled * (assumed[arm] ?? 0)) / (answered + filled);
    }
    if (row > first) people++;
  }
  const terms = new Float64Array(2 * row).fill(1);
  return {
    people,
    person: person.subarray(0, row),
    treated,
    centred,
    weight,
    outcome,
    controls: 1,
    moderators: 1,
    terms,
  };
}

/** The weights that pick the effect from a fit of tallies. */
export const THE_EFFECT = [0, 1];
