// Logistic regression that learns its own penalties from the data's evidence (MacKay, 1992), so that it needs
// no inner folds: one for each family of columns and, if asked, one for an intercept of each person's own.
import { logit, type Numbers, sigmoid, sum } from '../core/numbers.ts';
import { BLOCK, CrossProducts } from './cross-products.ts';
import { type Linear, linearScores } from './logistic.ts';
import { addScaled, dot, factorise, solveWith } from './matrix.ts';

export interface Column {
  /** On a scale where 1 is a usual distance from the centre. */
  values: Float64Array;
  /** The weights of one family are drawn from one normal distribution, around their `expected`. */
  family: string;
  expected: number;
}

export interface Hierarchical extends Linear {
  /** Of each family's weights. */
  variances: Record<string, number>;
  /** Of people's own intercepts; 0 without them. */
  personVariance: number;
}

/** What each variance is taken to be before any data, with the weight of one observed value. */
const USUAL_VARIANCE = { weight: 0.02, person: 1 };
const MAX_STEPS = 50;
const UPDATES_A_STEP = 4;
/** Of any row's log-odds in one step. A longer one can overshoot when the classes are nearly separable. */
const LONGEST_SHIFT = 3;
const TOLERANCE = 0.01;

/** The log loss near some log-odds, as weighted least squares. The last column is the intercept's. */
interface Quadratic {
  /** The lower triangle of the columns' weighted products, and then a row of those with the working response. */
  products: Float64Array[];
  /** Person by person: their rows' weighted sum of each column, and then of the working response. */
  people: Float64Array;
}

interface State {
  weights: Float64Array;
  own: Float64Array;
  variances: Record<string, number>;
  personVariance: number;
}

/** The data of a fit. `all` ends with the intercept's column, and `person` may be empty. */
interface Data {
  all: Float64Array[];
  labels: Float64Array;
  person: Int32Array;
  people: number;
}

/** On the right each column; on the left each times its row's curvature, and then the working response. */
function addBlock(
  products: CrossProducts,
  { all, labels, person }: Data,
  scores: Float64Array,
  from: number,
  people: Float64Array,
): void {
  const { width, left, right } = products;
  const to = Math.min(scores.length, from + BLOCK);
  for (let i = from, at = 0; i < to; i++, at += width) {
    const probability = sigmoid(scores[i]);
    const curvature = probability * (1 - probability);
    for (let j = 0; j < all.length; j++) {
      const value = all[j][i];
      right[at + j] = value;
      left[at + j] = curvature * value;
    }
    left[at + all.length] = curvature * scores[i] + labels[i] - probability;
    if (people.length === 0) continue;
    const own = person[i] * (all.length + 1);
    for (let j = 0; j <= all.length; j++) people[own + j] += left[at + j];
  }
  products.add(to - from);
}

function rowsOf({ sums, width }: CrossProducts, count: number): Float64Array[] {
  return Array.from({ length: count }, (_, j) => sums.subarray(j * width, j * width + count));
}

function quadraticAt(scores: Float64Array, data: Data): Quadratic {
  const size = data.all.length;
  const people = new Float64Array(data.people * (size + 1));
  const products = new CrossProducts(size + 1, { lowerOnly: true });
  for (let from = 0; from < scores.length; from += BLOCK) addBlock(products, data, scores, from, people);
  return { products: rowsOf(products, size + 1), people };
}

function longestShift(from: Float64Array, to: Float64Array): number {
  let longest = 0;
  for (let i = 0; i < from.length; i++) longest = Math.max(longest, Math.abs(to[i] - from[i]));
  return longest;
}

/** The lower triangle of the products of each person's sums, times their factor, over all people. */
function betweenPeople(people: Float64Array, size: number, factors: Float64Array): Float64Array[] {
  const products = new CrossProducts(size, { lowerOnly: true });
  const { width, left, right } = products;
  for (let first = 0; first < factors.length; first += BLOCK) {
    const rows = Math.min(BLOCK, factors.length - first);
    for (let row = 0; row < rows; row++) {
      for (let j = 0; j < size; j++) {
        const value = people[(first + row) * size + j];
        right[row * width + j] = value;
        left[row * width + j] = value * factors[first + row];
      }
    }
    products.add(rows);
  }
  return rowsOf(products, size);
}

/** Each person's best intercept, given the weights and the variance that their own rows leave it. */
function interceptsOf(people: Float64Array, weights: Float64Array, leeways: Float64Array): Float64Array {
  const size = weights.length + 1;
  return leeways.map((leeway, who) => {
    let rest = people[who * size + weights.length];
    for (let j = 0; j < weights.length; j++) rest -= people[who * size + j] * weights[j];
    return rest * leeway;
  });
}

/** A value counts towards its variance as far as the data, and not the prior, settled it: `doubt` is what is left. */
function revised(values: Numbers, doubt: number, variance: number, usual: number): number {
  return (dot(values, values) + usual) / (values.length - doubt / variance + 1);
}

/** The best weights under the state's variances, and the variances that those weights then call for. */
function improve({ products, people }: Quadratic, columns: readonly Column[], state: State): State {
  const size = columns.length + 1;
  // People's intercepts are eliminated first, so that the system does not grow with their number.
  const leeways = state.own.map(
    (_, who) => 1 / (people[who * (size + 1) + size - 1] + 1 / state.personVariance),
  );
  const system = products.map((row) => row.slice(0, size));
  for (const [j, row] of betweenPeople(people, size + 1, leeways).entries()) addScaled(system[j], -1, row);
  const target = system.pop() as Float64Array;
  columns.forEach(({ family, expected }, j) => {
    system[j][j] += 1 / state.variances[family];
    target[j] += expected / state.variances[family];
  });
  const factor = factorise(system);
  const weights = solveWith(factor, target);
  const own = interceptsOf(people, weights, leeways);

  const covariance = system.map((_, j) =>
    solveWith(
      factor,
      target.map((__, k) => Number(k === j)),
    ),
  );
  const variances = Object.entries(state.variances).map(([family, variance]) => {
    const members = [...columns.keys()].filter((j) => columns[j].family === family);
    const values = members.map((j) => weights[j] - columns[j].expected);
    const doubt = sum(members.map((j) => covariance[j][j]));
    return [family, revised(values, doubt, variance, USUAL_VARIANCE.weight)];
  });
  // An intercept's doubt is its leeway, and what the weights' own doubt adds through that person's sums.
  const reach = betweenPeople(
    people,
    size + 1,
    leeways.map((leeway) => leeway * leeway),
  );
  const added = covariance.map((row, j) => 2 * dot(row.subarray(0, j), reach[j]) + row[j] * reach[j][j]);
  const personVariance = revised(own, sum(leeways) + sum(added), state.personVariance, USUAL_VARIANCE.person);
  return { weights, own, variances: Object.fromEntries(variances), personVariance };
}

/** `person` numbers each row's person from 0, to give each an intercept. The result is for a person whose own is 0. */
export function fitHierarchical(
  columns: readonly Column[],
  labels: Numbers,
  person: Numbers = [],
): Hierarchical {
  const all = [...columns.map(({ values }) => values), new Float64Array(labels.length).fill(1)];
  const numbers = new Int32Array(person);
  const people = numbers.reduce((most, who) => Math.max(most, who + 1), 0);
  const data = { all, labels: new Float64Array(labels), person: numbers, people };
  const scoresOf = ({ weights, own }: State): Float64Array => {
    const scores = linearScores({ weights: [...weights], intercept: 0 }, all);
    for (let i = 0; i < numbers.length; i++) scores[i] += own[numbers[i]];
    return scores;
  };

  let state: State = {
    weights: Float64Array.of(...columns.map(() => 0), logit((sum(labels) + 0.5) / (labels.length + 1))),
    own: new Float64Array(people),
    variances: Object.fromEntries(columns.map(({ family }) => [family, USUAL_VARIANCE.weight])),
    personVariance: USUAL_VARIANCE.person,
  };
  let scores = scoresOf(state);
  for (let steps = 0, shift = 1; steps < MAX_STEPS && shift > TOLERANCE; steps++) {
    const quadratic = quadraticAt(scores, data);
    const [before, from] = [state, scores];
    for (let update = 0; update < UPDATES_A_STEP; update++) state = improve(quadratic, columns, state);
    scores = scoresOf(state);
    shift = longestShift(from, scores);
    if (shift <= LONGEST_SHIFT) continue;
    const shortened = (key: 'weights' | 'own'): Float64Array =>
      before[key].map((value, j) => value + (LONGEST_SHIFT / shift) * (state[key][j] - value));
    state = { ...state, weights: shortened('weights'), own: shortened('own') };
    scores = scoresOf(state);
  }
  return {
    weights: [...state.weights.subarray(0, -1)],
    intercept: state.weights[columns.length],
    variances: state.variances,
    personVariance: people > 0 ? state.personVariance : 0,
  };
}
