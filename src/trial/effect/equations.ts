// The estimating equations. With controls z, moderators s, assignment A, its centred form c and a
// weight w, each method solves Σ w·e·[z, c·s] = 0 for the controls' α and the effect's β:
//
//   wcls   e = y − z·α − c·s·β                 Boruvka, Almirall, Witkiewitz and Murphy 2018
//   emee   e = y·exp(−A·s·β) − exp(z·α)        Qian, Yoo, Klasnja, Almirall and Murphy 2021
//   emee2  e = y·exp(−c·s·β) − exp(z·α)        the variant in R's MRTAnalysis that always centres A
import type { Numbers } from '../../core/numbers.ts';

export const METHODS = ['wcls', 'emee', 'emee2'] as const;
export type Method = (typeof METHODS)[number];

/** One row for each decision point, or for several that share their covariates and assignment. */
export interface Design {
  people: number;
  /** From 0 up to `people`. */
  person: Numbers;
  treated: Numbers;
  centred: Numbers;
  weight: Numbers;
  outcome: Numbers;
  /** How many of a row's terms are controls, and how many moderators. Each starts with an intercept. */
  controls: number;
  moderators: number;
  /** Row by row: the controls, then the moderators. */
  terms: Float64Array;
}

/** Matrices are stored row by row, and people one after another. */
export interface Sums {
  /** Each person's share of the equations. */
  scores: Float64Array;
  /** Each person's share of how the equations fall as the fitted values rise. */
  leverages: Float64Array;
}

export interface Totals {
  score: Float64Array;
  /** Minus the derivative of `score`. */
  slope: Float64Array;
}

/** The equations at `theta`, which is α and then β. With `into`, also each person's share of them. */
export function equationsAt(method: Method, design: Design, theta: Numbers, into?: Sums): Totals {
  const { person, treated, centred, weight, outcome, controls, terms } = design;
  const size = theta.length;
  const [score, slope] = [new Float64Array(size), new Float64Array(size * size)];
  const [isLinear, isCentred] = [method === 'wcls', method !== 'emee'];
  for (let row = 0, at = 0; row < person.length; row++, at += size) {
    let baseline = 0;
    let effect = 0;
    for (let j = 0; j < controls; j++) baseline += terms[at + j] * theta[j];
    for (let j = controls; j < size; j++) effect += terms[at + j] * theta[j];
    const dose = isCentred ? centred[row] : treated[row];
    const y = outcome[row];
    const fitted = isLinear ? baseline : Math.exp(baseline);
    const untreated = isLinear ? y - dose * effect : y * dose === 0 ? y : y * Math.exp(-dose * effect);
    const residual = untreated - fitted;
    const byAlpha = isLinear ? 1 : fitted;
    const byBeta = isLinear ? dose : dose * untreated;
    // EMEE's residual is y less its fitted value, and exp(−A·s·β) belongs to the weight.
    const leverageByBeta = isCentred ? byBeta : dose * fitted;
    for (let i = 0; i < size; i++) {
      const x = weight[row] * terms[at + i] * (i < controls ? 1 : centred[row]);
      const alpha = x * byAlpha;
      const beta = x * byBeta;
      score[i] += x * residual;
      for (let j = 0; j < controls; j++) slope[i * size + j] += alpha * terms[at + j];
      // Most binary outcomes are 0, and add nothing here.
      if (beta !== 0) for (let j = controls; j < size; j++) slope[i * size + j] += beta * terms[at + j];
      if (!into) continue;
      const own = person[row] * size + i;
      into.scores[own] += x * residual;
      for (let j = 0; j < size; j++)
        into.leverages[own * size + j] += (j < controls ? alpha : x * leverageByBeta) * terms[at + j];
    }
  }
  return { score, slope };
}
