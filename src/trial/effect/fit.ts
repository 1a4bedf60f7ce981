import { studentBeyond, studentCritical } from '../../core/distributions.ts';
import { UnlitError } from '../../core/errors.ts';
import type { Numbers } from '../../core/numbers.ts';
import { counted, countedPeople } from '../../core/text.ts';
import { dot } from '../../learners/matrix.ts';
import { type Design, equationsAt, type Method, type Sums, type Totals } from './equations.ts';
import { solve } from './linear.ts';

export const CORRECTIONS = ['auto', 'always', 'never'] as const;
export type Correction = (typeof CORRECTIONS)[number];

/** With a 95% interval and a two-sided p, both from Student's t. */
export interface Estimate {
  estimate: number;
  se: number;
  lower: number;
  upper: number;
  p: number;
}

export interface Fit {
  theta: Float64Array;
  /** How far each person moves `theta`. The sum of their outer products is its covariance. */
  influences: Float64Array[];
  degrees: number;
  isCorrected: boolean;
}

export const ALPHA = 0.05;
const MOST_PEOPLE_CORRECTED = 50;
const MOST_STEPS = 60;
const RIDGE = 1e-10;

function cannotEstimate(problem: string): UnlitError {
  return new UnlitError(
    'not-enough-data',
    problem,
    'Name fewer moderators and controls, or merge rare categories.',
  );
}

/**
 * A control's category may hold one person, or no outcome of 1, and then its own coefficient has no error
 * or no finite value. The effect still has both, and a ridge too slight to move it keeps the rest solvable.
 */
function steadied({ score, slope }: Totals, theta: Float64Array, controls: number): Totals {
  for (let i = 1; i < controls; i++) {
    score[i] -= RIDGE * slope[0] * theta[i];
    slope[i * theta.length + i] += RIDGE * slope[0];
  }
  return { score, slope };
}

function findRoot(method: Method, design: Design): Float64Array {
  const theta = new Float64Array(design.controls + design.moderators);
  const isLinear = method === 'wcls';
  if (!isLinear) {
    let total = 0;
    for (let row = 0; row < design.weight.length; row++) total += design.weight[row];
    theta[0] = Math.log(dot(design.weight, design.outcome) / total);
  }
  for (let steps = 0; steps < MOST_STEPS; steps++) {
    const { score, slope } = steadied(equationsAt(method, design, theta), theta, design.controls);
    const step = solve(slope, score);
    if (!step) break;
    const longest = Math.max(...step.map(Math.abs));
    // On the log scale a long step overshoots.
    for (let i = 0; i < step.length; i++) theta[i] += step[i] / (isLinear ? 1 : Math.max(1, longest));
    // Newton's method leaves an error of about the square of its last step.
    if (isLinear || longest < 1e-6) return theta;
  }
  throw cannotEstimate(
    `The effect has no finite estimate: some group of decision points has only one assignment${isLinear ? '' : ', or no outcome of 1'}.`,
  );
}

function emptySums({ people, controls, moderators }: Design): Sums {
  const size = controls + moderators;
  return { scores: new Float64Array(people * size), leverages: new Float64Array(people * size * size) };
}

/**
 * Solves the equations, with a sandwich covariance over people.
 *
 * Mancl and DeRouen's correction multiplies a person's residuals by (I − H)⁻¹, which has a row for
 * each of their decision points. By Woodbury's identity that turns their score u into
 * u + J·(M − J)⁻¹·u, where M is the slope and J their leverage, and these have a row for each term.
 * MRTAnalysis lets unavailable points into the last two factors for emee2: those are `unavailable`.
 */
export function fitDesign(method: Method, design: Design, correction: Correction, unavailable?: Design): Fit {
  const size = design.controls + design.moderators;
  const degrees = design.people - size;
  if (degrees < 1)
    throw new UnlitError(
      'not-enough-data',
      `Only ${countedPeople(design.people)} can be analysed, and a model of ${counted(size, 'term')} needs at least ${size + 1}.`,
      size > 2 ? 'Name fewer moderators and controls.' : 'Wait for more people’s outcomes.',
    );
  const isCorrected =
    correction === 'auto'
      ? method !== 'wcls' || design.people <= MOST_PEOPLE_CORRECTED
      : correction === 'always';
  const theta = findRoot(method, design);
  const own = emptySums(design);
  const { slope } = steadied(equationsAt(method, design, theta, own), theta, design.controls);
  const whole = unavailable ? structuredClone(own) : own;
  if (unavailable) equationsAt(method, unavailable, theta, whole);

  const solved = (matrix: Numbers, right: Numbers): Float64Array => {
    const found = solve(matrix, right);
    if (found) return found;
    throw cannotEstimate('One person alone decides a term of the effect, so its error cannot be estimated.');
  };
  const rest = new Float64Array(size * size);
  const influences = Array.from({ length: design.people }, (_, person) => {
    const [at, block] = [person * size, person * size * size];
    const score = own.scores.slice(at, at + size);
    if (isCorrected) {
      for (let i = 0; i < rest.length; i++) rest[i] = slope[i] - whole.leverages[block + i];
      const moved = solved(rest, whole.scores.subarray(at, at + size));
      if (!unavailable) return moved;
      for (let i = 0; i < size; i++) score[i] += dot(moved, own.leverages.subarray(block + i * size));
    }
    return solved(slope, score);
  });
  return { theta, influences, degrees, isCorrected };
}

/** A weighted sum of the coefficients, without its interval. */
export function testOf(
  { theta, influences, degrees }: Fit,
  weights: Numbers,
): Omit<Estimate, 'lower' | 'upper'> {
  const estimate = dot(weights, theta);
  const se = Math.sqrt(influences.reduce((total, own) => total + dot(weights, own) ** 2, 0));
  return { estimate, se, p: estimate === 0 ? 1 : studentBeyond(estimate / se, degrees) };
}

export function estimateOf(fitted: Fit, weights: Numbers): Estimate {
  const { estimate, se, p } = testOf(fitted, weights);
  const reach = se * studentCritical(ALPHA, fitted.degrees);
  return { estimate, se, lower: estimate - reach, upper: estimate + reach, p };
}

/** For one of many fits, where data that allow no estimate are a result and not a failure. */
export function orNothing<T>(estimate: () => T): T | undefined {
  try {
    return estimate();
  } catch (error) {
    if (error instanceof UnlitError) return undefined;
    throw error;
  }
}
