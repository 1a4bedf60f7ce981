import { concatRows, groupRows, type Numbers, quantile, type Rows, take } from '../../core/numbers.ts';
import { type Covariate, INTERCEPT, standardised, type Term } from './covariates.ts';
import type { Design, Method } from './equations.ts';
import { type Correction, type Estimate, estimateOf, fitDesign } from './fit.ts';
import { type Points, weightOf } from './points.ts';

export interface TermEstimate extends Estimate {
  term: string;
}

/** The effect at some values of one moderator, with any others at their means. */
export interface Moderation {
  moderator: string;
  at: (Estimate & { value: number | string })[];
}

export interface Model {
  method: Method;
  correction: Correction;
  numerator: number;
  moderators: Covariate[];
  controls: Covariate[];
}

export interface FittedModel {
  effects: TermEstimate[];
  average: Estimate;
  controls: TermEstimate[];
  moderation: Moderation[];
  degrees: number;
  isCorrected: boolean;
}

const PLOTTED_VALUES = 9;

export function termsOf(covariates: readonly Covariate[]): Term[] {
  return covariates.flatMap(({ terms }) => terms);
}

/** `people` has each person's rows, and `valuesOf` a term's column at them all. */
function designOf(
  points: Points,
  people: readonly Rows[],
  model: Model,
  valuesOf: (term: Term) => Float64Array,
): Design {
  const rows = concatRows(people);
  const starts = new Int32Array(people.length + 1);
  for (const [person, own] of people.entries()) starts[person + 1] = starts[person] + own.length;
  const [treated, outcome] = [take(points.treated, rows), take(points.outcome, rows)];
  const [centred, weight, ones] = [0, 1, 2].map(() => new Float64Array(rows.length).fill(1));
  const isWeighted = model.method !== 'emee2';
  for (let i = 0; i < rows.length; i++) {
    const probability = points.probability[rows[i]];
    centred[i] = treated[i] - (isWeighted ? model.numerator : probability);
    if (isWeighted) weight[i] = weightOf(treated[i], probability, model.numerator);
  }
  const [controls, moderators] = [model.controls, model.moderators].map((own) => [
    ones,
    ...termsOf(own).map(valuesOf),
  ]);
  return { starts, treated, centred, weight, outcome, controls, moderators };
}

/** The unavailable points of the people analysed, in their order. */
function idleDesign(points: Points, people: Map<number, Rows>, unavailable: Rows, model: Model): Design {
  const idle = groupRows(unavailable, points.person);
  const groups = [...people.keys()].map((person) => idle.get(person) ?? new Int32Array(0));
  const rows = concatRows(groups);
  return designOf(points, groups, model, (term) =>
    Float64Array.from(rows, (row) => standardised(term, term.cells[row])),
  );
}

function withoutModerators(design: Design): Design {
  return { ...design, moderators: design.moderators.slice(0, 1) };
}

/** Each category or distinct number if they are few, and otherwise evenly across the middle nine tenths. */
function plottedValues({ categories, cells }: Covariate, rows: Rows): (number | string)[] {
  if (categories.length > 0) return categories;
  const values = take(cells as Numbers, rows);
  const distinct = new Set<number>();
  for (let i = 0; i < values.length && distinct.size <= PLOTTED_VALUES; i++) distinct.add(values[i]);
  if (distinct.size <= PLOTTED_VALUES) return [...distinct].sort((a, b) => a - b);
  const sorted = values.sort();
  const middle = [quantile(sorted, 0.05), quantile(sorted, 0.95)];
  const [low, high] = middle[0] < middle[1] ? middle : [sorted[0], sorted[rows.length - 1]];
  return Array.from({ length: PLOTTED_VALUES }, (_, i) => low + ((high - low) * i) / (PLOTTED_VALUES - 1));
}

/** Each person's rows, and those `unavailable`, have an outcome and every covariate. Only emee2 looks at the latter. */
export function fitModel(
  points: Points,
  people: Map<number, Rows>,
  unavailable: Rows,
  model: Model,
): FittedModel {
  const { method, correction } = model;
  const design = designOf(points, [...people.values()], model, ({ values }) => values);
  const idle = method === 'emee2' ? idleDesign(points, people, unavailable, model) : undefined;
  const fitted = fitDesign(method, design, correction, { unavailable: idle });
  const firstEffect = design.controls.length;
  const unmoderated =
    model.moderators.length === 0
      ? fitted
      : fitDesign(method, withoutModerators(design), correction, {
          unavailable: idle && withoutModerators(idle),
          // Moderators are centred, so the effect's intercept is close to its average.
          start: fitted.theta.subarray(0, firstEffect + 1),
        });
  const rows = concatRows([...people.values()]);
  const combined = (first: number, weights: number[]): Estimate =>
    estimateOf(fitted, [...new Array(first).fill(0), ...weights]);
  const inOwnUnits = (first: number, terms: Term[]): TermEstimate[] => [
    { term: INTERCEPT, ...combined(first, [1, ...terms.map(({ centre, spread }) => -centre / spread)]) },
    ...terms.map(({ name, spread }, i) => ({ term: name, ...combined(first + 1 + i, [1 / spread]) })),
  ];
  const moderating = termsOf(model.moderators);
  return {
    effects: inOwnUnits(firstEffect, moderating),
    average: estimateOf(unmoderated, [...new Array(firstEffect).fill(0), 1]),
    controls: inOwnUnits(0, termsOf(model.controls)),
    moderation: model.moderators.map((own) => ({
      moderator: own.name,
      at: plottedValues(own, rows).map((value) => {
        const weights = moderating.map((term) => (own.terms.includes(term) ? standardised(term, value) : 0));
        return { value, ...combined(firstEffect, [1, ...weights]) };
      }),
    })),
    degrees: fitted.degrees,
    isCorrected: fitted.isCorrected,
  };
}
