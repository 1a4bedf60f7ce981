import { quantile, type Rows } from '../../core/numbers.ts';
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
  controls: TermEstimate[];
  moderation: Moderation[];
  people: number;
  degrees: number;
  isCorrected: boolean;
}

const PLOTTED_VALUES = 9;

export function termsOf(covariates: readonly Covariate[]): Term[] {
  return covariates.flatMap(({ terms }) => terms);
}

function designOf(points: Points, rows: Rows, model: Model, people: Map<number, number>): Design {
  const [controls, moderators] = [model.controls, model.moderators].map((own) => 1 + termsOf(own).length);
  const size = controls + moderators;
  const terms = new Float64Array(rows.length * size).fill(1);
  for (const [first, covariates] of [
    [1, model.controls],
    [controls + 1, model.moderators],
  ] as const) {
    let column = first;
    for (const { cells, terms: own } of covariates)
      for (const term of own) {
        for (let i = 0; i < rows.length; i++) terms[i * size + column] = standardised(term, cells[rows[i]]);
        column++;
      }
  }
  const [person, treated, centred, weight, outcome] = Array.from(
    { length: 5 },
    () => new Float64Array(rows.length),
  );
  const isWeighted = model.method !== 'emee2';
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    person[i] = people.get(points.person[row]) as number;
    treated[i] = points.treated[row];
    centred[i] = treated[i] - (isWeighted ? model.numerator : points.probability[row]);
    weight[i] = isWeighted ? weightOf(treated[i], points.probability[row], model.numerator) : 1;
    outcome[i] = points.outcome[row];
  }
  return { people: people.size, person, treated, centred, weight, outcome, controls, moderators, terms };
}

/** Each category or distinct number if they are few, and otherwise evenly across the middle nine tenths. */
function plottedValues({ categories, cells }: Covariate, rows: Rows): (number | string)[] {
  if (categories.length > 0) return categories;
  const sorted = new Float64Array(rows.length).map((_, i) => cells[rows[i]] as number).sort();
  const distinct = sorted.filter((value, i) => value !== sorted[i - 1]);
  if (distinct.length <= PLOTTED_VALUES) return [...distinct];
  const middle = [quantile(sorted, 0.05), quantile(sorted, 0.95)];
  const [low, high] = middle[0] < middle[1] ? middle : [sorted[0], sorted[rows.length - 1]];
  return Array.from({ length: PLOTTED_VALUES }, (_, i) => low + ((high - low) * i) / (PLOTTED_VALUES - 1));
}

/** `rows` and `unavailable` have an outcome and every covariate. Only emee2 looks at the latter. */
export function fitModel(points: Points, rows: Rows, unavailable: Rows, model: Model): FittedModel {
  const people = new Map<number, number>();
  for (const row of rows) if (!people.has(points.person[row])) people.set(points.person[row], people.size);
  const design = designOf(points, rows, model, people);
  const idle =
    model.method === 'emee2'
      ? designOf(
          points,
          unavailable.filter((row) => people.has(points.person[row])),
          model,
          people,
        )
      : undefined;
  const fitted = fitDesign(model.method, design, model.correction, idle);
  const combined = (first: number, weights: number[]): Estimate =>
    estimateOf(fitted, [...new Array(first).fill(0), ...weights]);
  const inOwnUnits = (first: number, terms: Term[]): TermEstimate[] => [
    { term: INTERCEPT, ...combined(first, [1, ...terms.map(({ centre, spread }) => -centre / spread)]) },
    ...terms.map(({ name, spread }, i) => ({ term: name, ...combined(first + 1 + i, [1 / spread]) })),
  ];
  const moderating = termsOf(model.moderators);
  return {
    effects: inOwnUnits(design.controls, moderating),
    controls: inOwnUnits(0, termsOf(model.controls)),
    moderation: model.moderators.map((own) => ({
      moderator: own.name,
      at: plottedValues(own, rows).map((value) => {
        const weights = moderating.map((term) => (own.terms.includes(term) ? standardised(term, value) : 0));
        return { value, ...combined(design.controls, [1, ...weights]) };
      }),
    })),
    people: people.size,
    degrees: fitted.degrees,
    isCorrected: fitted.isCorrected,
  };
}
