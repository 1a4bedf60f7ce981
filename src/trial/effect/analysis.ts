import { quote, UnlitError } from '../../core/errors.ts';
import { concatRows, filterRows, groupRows, type Rows, range } from '../../core/numbers.ts';
import { allOf, counted, percent } from '../../core/text.ts';
import { type Covariate, covariateOf, refuseCollinear, refuseLoneCategory } from './covariates.ts';
import type { Method } from './equations.ts';
import type { Correction, Estimate } from './fit.ts';
import { type ArmSummary, byAssignment, type Sensitivity, sensitivityOf } from './missing.ts';
import { fitModel, type Moderation, type TermEstimate, termsOf } from './model.ts';
import type { Cell, Points } from './points.ts';
import { type Pair, tallied } from './tallies.ts';
import { defiesChance, refuseLate } from './timing.ts';

export interface Plan {
  moderators: readonly string[];
  controls: readonly string[];
  /** By default emee where every outcome is 0 or 1, and otherwise wcls. */
  method?: Method;
  correction?: Correction;
  numerator?: number;
}

export interface Analysis {
  method: Method;
  /** Whether every outcome is 0 or 1. */
  binary: boolean;
  scale: 'difference' | 'log relative risk';
  /** The intercept, which is the effect where every moderator is 0, and then a slope for each term. */
  effects: TermEstimate[];
  /** From the same model without its moderators. */
  average: Estimate;
  moderation: Moderation[];
  /** The working model of the outcome, which has no causal meaning. */
  controls: TermEstimate[];
  /** Those with a point in the analysis. */
  people: number;
  points: { randomised: number; analysed: number };
  assignments: Record<'treated' | 'untreated', ArmSummary>;
  /** Null where no outcome is missing. */
  sensitivity: Sensitivity | null;
  numerator: number;
  /** Whether the small-sample correction was applied. */
  corrected: boolean;
  df: number;
  warnings: string[];
}

export const USUAL_NUMERATOR = 0.5;
const MOST_TERMS = 60;
const FEW_PEOPLE = 10;

/** `other` is an outcome that is neither 0 nor 1, if any is. */
function methodFor(other: number | undefined, asked: Method | undefined): Method {
  if (other === undefined) return asked ?? 'emee';
  if (!asked || asked === 'wcls') return 'wcls';
  const problem = `${asked} needs outcomes of 0 or 1, and one is ${other}.`;
  throw new UnlitError('bad-input', problem, 'Use --method wcls.');
}

/** The lowest and highest outcome, once it is sure that the two assignments can be compared. */
function outcomeRange({ treated, outcome }: Points, rows: Rows, method: Method): Pair<number> {
  const refuse = (problem: string, remedy = 'The effect cannot be estimated without one.'): never => {
    throw new UnlitError('not-enough-data', problem, remedy);
  };
  for (const [arm, name] of ['untreated', 'treated'].entries()) {
    if (!rows.some((row) => treated[row] === arm)) refuse(`No ${name} decision point has an outcome.`);
    if (method !== 'wcls' && !rows.some((row) => treated[row] === arm && outcome[row] === 1))
      refuse(
        `No ${name} decision point has an outcome of 1, so there is no relative risk.`,
        'Wait for more outcomes, or estimate a difference with --method wcls.',
      );
  }
  let low = Number.POSITIVE_INFINITY;
  let high = Number.NEGATIVE_INFINITY;
  for (let i = 0; i < rows.length; i++) {
    low = Math.min(low, outcome[rows[i]]);
    high = Math.max(high, outcome[rows[i]]);
  }
  if (low === high) refuse(`Every outcome is ${low}.`, 'The effect cannot be estimated unless they vary.');
  return [low, high];
}

function* warningsOn(points: Points, randomised: Rows, people: number): Generator<string> {
  if (defiesChance(points, randomised, () => 1)) {
    const [actual, stated] = [points.treated, points.probability].map((column) =>
      percent(randomised.reduce((total, row) => total + column[row], 0) / randomised.length),
    );
    yield `${actual} of available points were treated, but the probabilities average ${stated}. Check that the treated column holds the assignment and not the delivery.`;
  }
  if (people < FEW_PEOPLE) yield `With only ${people} people, the intervals are rough.`;
}

/** The causal excursion effect of being assigned support, from points whose outcome and covariates are known. */
export function analyse(points: Points, plan: Plan): Analysis {
  const { correction = 'auto', numerator = USUAL_NUMERATOR } = plan;
  const all = range(points.person.length);
  const randomised = filterRows(all, (row) => points.available[row] === 1);
  if (randomised.length === 0)
    throw new UnlitError(
      'not-enough-data',
      'No decision point was available.',
      'An effect needs randomised points.',
    );
  const names = [...new Set([...plan.moderators, ...plan.controls])];
  const columns = names.map((name) => points.covariates.get(name) as ArrayLike<Cell>);
  for (const [i, name] of names.entries()) refuseLate(points, randomised, name, columns[i]);

  const complete = (among: Rows): Rows =>
    columns.reduce<Rows>((kept, cells) => filterRows(kept, (row) => cells[row] !== undefined), among);
  const answered = filterRows(randomised, (row) => !Number.isNaN(points.outcome[row]));
  const people = groupRows(complete(answered), points.person);
  const rows = concatRows([...people.values()]);
  const lacking = names
    .filter((_, i) => rows.length < answered.length && answered.some((row) => columns[i][row] === undefined))
    .map(quote);
  if (rows.length === 0 && answered.length > 0)
    throw new UnlitError(
      'not-enough-data',
      `Every point with an outcome lacks ${allOf(lacking)}.`,
      'Leave out what is empty.',
    );
  const notBinary = answered.find((row) => points.outcome[row] !== 0 && points.outcome[row] !== 1);
  const method = methodFor(notBinary === undefined ? undefined : points.outcome[notBinary], plan.method);
  const extremes = outcomeRange(points, rows, method);

  const covariates = new Map(names.map((name, i) => [name, covariateOf(name, columns[i], rows)]));
  const [moderators, controls] = (['moderators', 'controls'] as const).map((role) => {
    const own = [...new Set(plan[role])].map((name) => covariates.get(name) as Covariate);
    if (termsOf(own).length > MOST_TERMS)
      throw new UnlitError('bad-input', `The ${role} make more than ${MOST_TERMS} terms.`, 'Name fewer.');
    refuseCollinear(termsOf(own), role);
    return own;
  });
  for (const moderator of moderators) refuseLoneCategory(moderator, points.person, rows);
  const unavailable = complete(
    filterRows(
      all,
      (row) => !points.available[row] && !Number.isNaN(points.outcome[row] + points.probability[row]),
    ),
  );
  const model = { method, correction, numerator, moderators, controls };
  const fitted = fitModel(points, people, unavailable, model);
  return {
    method,
    binary: notBinary === undefined,
    scale: method === 'wcls' ? 'difference' : 'log relative risk',
    effects: fitted.effects,
    average: fitted.average,
    moderation: fitted.moderation,
    controls: fitted.controls,
    people: people.size,
    points: { randomised: randomised.length, analysed: rows.length },
    assignments: byAssignment(points, randomised),
    sensitivity:
      answered.length < randomised.length
        ? sensitivityOf(tallied(points, randomised, numerator), extremes, model)
        : null,
    numerator,
    corrected: fitted.isCorrected,
    df: fitted.degrees,
    warnings: [
      ...(lacking.length > 0
        ? [
            `Left out for lack of ${allOf(lacking)}: ${counted(answered.length - rows.length, 'point')} with an outcome.`,
          ]
        : []),
      ...warningsOn(points, randomised, people.size),
    ],
  };
}
