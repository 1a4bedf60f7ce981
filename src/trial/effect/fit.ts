import { studentBeyond, studentCritical } from '../../core/distributions.ts';
import { UnlitError } from '../../core/errors.ts';
import { memoised } from '../../core/memo.ts';
import { type Numbers, sum } from '../../core/numbers.ts';
import { counted, countedPeople } from '../../core/text.ts';
import { dot } from '../../learners/matrix.ts';
import { type Design, Equations, type Method, type Sums } from './equations.ts';
import { solveInPlace } from './linear.ts';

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
  /** Person by person, how far they move `theta`. The sum of their outer products is its covariance. */
  influences: Float64Array;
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
function steadied({ score, slope }: Sums, theta: Float64Array, controls: number): Sums {
  for (let i = 1; i < controls; i++) {
    score[i] -= RIDGE * slope[0] * theta[i];
    slope[i * theta.length + i] += RIDGE * slope[0];
  }
  return { score, slope };
}

function firstGuess(method: Method, { weight, outcome, controls, moderators }: Design): Float64Array {
  const theta = new Float64Array(controls.length + moderators.length);
  if (method !== 'wcls') theta[0] = Math.log(dot(weight, outcome) / sum(weight));
  return theta;
}

/** Moves `theta` to the root, and returns the slope there. */
function findRoot(
  equations: Equations,
  theta: Float64Array,
  controls: number,
  isLinear: boolean,
): Float64Array {
  const steadiedSums = (): Sums => steadied(equations.total(theta), theta, controls);
  for (let steps = 0; steps < MOST_STEPS; steps++) {
    const { score: step, slope } = steadiedSums();
    if (!solveInPlace(slope.slice(), step)) break;
    const longest = Math.max(...step.map(Math.abs));
    // On the log scale a long step overshoots.
    for (let i = 0; i < step.length; i++) theta[i] += step[i] / (isLinear ? 1 : Math.max(1, longest));
    // Newton's method leaves an error of about the square of its last step.
    if (isLinear || longest < 1e-6) return (isLinear ? slope : steadiedSums().slope).slice();
  }
  throw cannotEstimate(
    `The effect has no finite estimate: some group of decision points has only one assignment${isLinear ? '' : ', or no outcome of 1'}.`,
  );
}

/**
 * Mancl and DeRouen's correction multiplies a person's residuals by (I − H)⁻¹, which has a row for
 * each of their decision points. By Woodbury's identity that turns their score u into
 * u + J·(M − J)⁻¹·u, where M is the slope and J their leverage, and these have a row for each term.
 * MRTAnalysis lets unavailable points into the last two factors for emee2: those are `idle`.
 */
function influenceWith(
  slope: Float64Array,
  size: number,
  isCorrected: boolean,
): (own: Sums, idle?: Sums) => Float64Array {
  const [matrix, moved] = [new Float64Array(size * size), new Float64Array(size)];
  const solved = (right: Float64Array): Float64Array => {
    if (solveInPlace(matrix, right)) return right;
    throw cannotEstimate('One person alone decides a term of the effect, so its error cannot be estimated.');
  };
  return (own, idle) => {
    if (isCorrected) {
      for (let i = 0; i < matrix.length; i++) matrix[i] = slope[i] - own.slope[i] - (idle?.slope[i] ?? 0);
      for (let i = 0; i < size; i++) moved[i] = own.score[i] + (idle?.score[i] ?? 0);
      solved(moved);
      if (!idle) return moved;
      for (let i = 0; i < size; i++) own.score[i] += dot(moved, own.slope.subarray(i * size));
    }
    matrix.set(slope);
    return solved(own.score);
  };
}

/** Solves the equations from `start`, with a sandwich covariance over people. `unavailable` has the same people. */
export function fitDesign(
  method: Method,
  design: Design,
  correction: Correction,
  { unavailable, start }: { unavailable?: Design; start?: Float64Array } = {},
): Fit {
  const theta = start?.slice() ?? firstGuess(method, design);
  const [people, size] = [design.starts.length - 1, theta.length];
  const degrees = people - size;
  if (degrees < 1)
    throw new UnlitError(
      'not-enough-data',
      `Only ${countedPeople(people)} can be analysed, and a model of ${counted(size, 'term')} needs at least ${size + 1}.`,
      size > 2 ? 'Name fewer moderators and controls.' : 'Wait for more people’s outcomes.',
    );
  const isCorrected =
    correction === 'auto' ? method !== 'wcls' || people <= MOST_PEOPLE_CORRECTED : correction === 'always';
  const equations = new Equations(method, design);
  const idle = unavailable && new Equations(method, unavailable);
  const slope = findRoot(equations, theta, design.controls.length, method === 'wcls');
  const influenceOf = influenceWith(slope, size, isCorrected);
  const influences = new Float64Array(people * size);
  for (let person = 0; person < people; person++) {
    const influence = influenceOf(equations.shareOf(person, theta), idle?.shareOf(person, theta));
    for (let j = 0; j < size; j++) influences[person * size + j] = influence[j];
  }
  return { theta, influences, degrees, isCorrected };
}

/** A weighted sum of the coefficients, without its interval. */
export function testOf(
  { theta, influences, degrees }: Fit,
  weights: Numbers,
): Omit<Estimate, 'lower' | 'upper'> {
  const estimate = dot(weights, theta);
  let variance = 0;
  for (let at = 0; at < influences.length; at += theta.length) {
    let moved = 0;
    for (let j = 0; j < weights.length; j++) moved += weights[j] * influences[at + j];
    variance += moved * moved;
  }
  const se = Math.sqrt(variance);
  return { estimate, se, p: estimate === 0 ? 1 : studentBeyond(estimate / se, degrees) };
}

const criticalFor = memoised((degrees: number) => studentCritical(ALPHA, degrees), 100);

export function estimateOf(fitted: Fit, weights: Numbers): Estimate {
  const { estimate, se, p } = testOf(fitted, weights);
  const reach = se * criticalFor(fitted.degrees);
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
