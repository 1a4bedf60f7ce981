// Without covariates the equations are linear in each point's weight and weighted outcome, so all of
// a person's points with one assignment can be a single row. Such a fit is exact, and very quick.
import { groupRows, type Rows } from '../../core/numbers.ts';
import type { Design } from './equations.ts';
import { type Correction, type Fit, fitDesign } from './fit.ts';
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
  const empty = (): Tally => ({ answered: 0, missing: 0, total: 0 });
  return Array.from(groupRows(rows, points.person).values(), (own) => {
    const pair: Pair<Tally> = [empty(), empty()];
    for (let i = 0; i < own.length; i++) {
      const row = own[i];
      const tally = pair[points.treated[row]];
      const weight = weightOf(points.treated[row], points.probability[row], numerator);
      if (Number.isNaN(points.outcome[row])) tally.missing += weight;
      else {
        tally.answered += weight;
        tally.total += weight * points.outcome[row];
      }
    }
    return pair;
  });
}

/** Missing outcomes take the value in `assumed` for their assignment, or are left out where it has none. */
export function designOfTallies(
  tallies: readonly Pair<Tally>[],
  numerator: number,
  assumed: readonly (number | undefined)[] = [],
): Design {
  const [ones, treated, centred, weight, outcome] = Array.from(
    { length: 5 },
    () => new Float64Array(2 * tallies.length),
  );
  const starts = [0];
  let row = 0;
  for (const pair of tallies) {
    const first = row;
    for (let arm = 0; arm < 2; arm++) {
      const { answered, missing, total } = pair[arm];
      const filled = assumed[arm] === undefined ? 0 : missing;
      if (answered + filled === 0) continue;
      ones[row] = 1;
      treated[row] = arm;
      centred[row] = arm - numerator;
      weight[row] = answered + filled;
      outcome[row++] = (total + filled * (assumed[arm] ?? 0)) / (answered + filled);
    }
    if (row > first) starts.push(row);
  }
  return {
    starts: new Int32Array(starts),
    treated,
    centred,
    weight,
    outcome,
    controls: [ones],
    moderators: [ones],
  };
}

/** EMEE's effect is the ratio of the two assignments' weighted means, so its search starts at the end. */
export function fitTallies(method: 'wcls' | 'emee', design: Design, correction: Correction): Fit {
  const { treated, weight, outcome } = design;
  const [weights, totals] = [new Float64Array(2), new Float64Array(2)];
  for (let row = 0; row < weight.length; row++) {
    weights[treated[row]] += weight[row];
    totals[treated[row]] += weight[row] * outcome[row];
  }
  const [without, withSupport] = totals.map((total, arm) => Math.log(total / weights[arm]));
  const start = method === 'emee' ? Float64Array.of(without, withSupport - without) : undefined;
  return fitDesign(method, design, correction, { start });
}

/** The weights that pick the effect from a fit of tallies. */
export const THE_EFFECT = [0, 1];
