// The estimating equations. With controls z, moderators s, assignment A, its centred form c and a
// weight w, each method solves Σ w·e·[z, c·s] = 0 for the controls' α and the effect's β:
//
//   wcls   e = y − z·α − c·s·β                 Boruvka, Almirall, Witkiewitz and Murphy 2018
//   emee   e = y·exp(−A·s·β) − exp(z·α)        Qian, Yoo, Klasnja, Almirall and Murphy 2021
//   emee2  e = y·exp(−c·s·β) − exp(z·α)        the variant in R's MRTAnalysis that always centres A
import { BLOCK, CrossProducts } from '../../learners/cross-products.ts';

export const METHODS = ['wcls', 'emee', 'emee2'] as const;
export type Method = (typeof METHODS)[number];

/** One row for each decision point, or for several that share their covariates and assignment. */
export interface Design {
  /** The rows of person `i` are `starts[i]` up to `starts[i + 1]`. */
  starts: Int32Array;
  treated: Float64Array;
  centred: Float64Array;
  weight: Float64Array;
  outcome: Float64Array;
  /** A column for each term. Both lists start with an intercept's. */
  controls: Float64Array[];
  moderators: Float64Array[];
}

/** Valid until the equations are next summed. */
export interface Sums {
  score: Float64Array;
  /** Row by row, how `score` falls as each coefficient rises. */
  slope: Float64Array;
}

/** `theta` is α and then β. */
export class Equations {
  readonly #method: Method;
  readonly #design: Design;
  readonly #terms: Float64Array[];
  readonly #products: CrossProducts;
  readonly #sums: Sums;

  constructor(method: Method, design: Design) {
    const size = design.controls.length + design.moderators.length;
    this.#method = method;
    this.#design = design;
    this.#terms = [...design.controls, ...design.moderators];
    this.#products = new CrossProducts(size + 1);
    this.#sums = { score: new Float64Array(size), slope: new Float64Array(size * size) };
  }

  total(theta: Float64Array): Sums {
    const { starts } = this.#design;
    return this.#sum(theta, 0, starts[starts.length - 1], false);
  }

  /** One person's score, with their leverage as the slope: how it falls as their fitted values rise. */
  shareOf(person: number, theta: Float64Array): Sums {
    const { starts } = this.#design;
    return this.#sum(theta, starts[person], starts[person + 1], true);
  }

  #sum(theta: Float64Array, from: number, to: number, asLeverage: boolean): Sums {
    const { width, sums } = this.#products;
    const { score, slope } = this.#sums;
    const size = theta.length;
    for (let i = 0; i < sums.length; i++) sums[i] = 0;
    for (let first = from; first < to; first += BLOCK)
      this.#addBlock(theta, first, Math.min(to, first + BLOCK), asLeverage);
    for (let i = 0; i < size; i++) {
      for (let j = 0; j < size; j++) slope[i * size + j] = sums[i * width + j];
      score[i] = sums[i * width + size];
    }
    return this.#sums;
  }

  /** On the left w·[z, c·s]. On the right how e falls with each coefficient, and then e itself. */
  #addBlock(theta: Float64Array, from: number, to: number, asLeverage: boolean): void {
    const { treated, centred, weight, outcome } = this.#design;
    const { width, left, right } = this.#products;
    const terms = this.#terms;
    const size = terms.length;
    const controls = this.#design.controls.length;
    const isLinear = this.#method === 'wcls';
    const isCentred = this.#method !== 'emee';
    for (let row = from, at = 0; row < to; row++, at += width) {
      let baseline = 0;
      let effect = 0;
      for (let j = 0; j < size; j++) {
        const term = terms[j][row];
        right[at + j] = term;
        if (j < controls) baseline += term * theta[j];
        else effect += term * theta[j];
      }
      const dose = isCentred ? centred[row] : treated[row];
      const y = outcome[row];
      const fitted = isLinear ? baseline : Math.exp(baseline);
      const untreated = isLinear ? y - dose * effect : y * dose === 0 ? y : y * Math.exp(-dose * effect);
      const byAlpha = isLinear ? 1 : fitted;
      // EMEE's residual is y less its fitted value, and exp(−A·s·β) belongs to the weight.
      const byBeta = dose * (isLinear ? 1 : asLeverage && !isCentred ? fitted : untreated);
      const ofControl = weight[row];
      const ofModerator = ofControl * centred[row];
      for (let j = 0; j < size; j++) {
        left[at + j] = right[at + j] * (j < controls ? ofControl : ofModerator);
        right[at + j] *= j < controls ? byAlpha : byBeta;
      }
      right[at + size] = untreated - fitted;
    }
    this.#products.add(to - from);
  }
}
