import { countBelow, type Numbers } from '../core/numbers.ts';

/**
 * Scores reduced to what AUC and average precision depend on, so that people can be reweighted
 * cheaply. A level is one score that some positive has; levels run from the highest down. Each has three
 * runs of cells: the negatives between it and the level above, those tied with it, and its positives. One
 * last run holds the negatives below every positive. A cell counts one person's rows in one run.
 */
export interface Ranking {
  /** Where each run's cells end. */
  ends: Int32Array;
  /** A place in `people`. */
  person: Int32Array;
  count: Float64Array;
  people: number[];
}

const RUNS = { higher: 0, tied: 1, positive: 2, perLevel: 3 };
/** One sweep serves this many weightings, as reading the cells is most of its cost. */
const LANES = 4;

export interface RankingFigures {
  auc: number;
  averagePrecision: number;
  /** The number of (positive, negative) pairs behind the AUC. */
  pairs: number;
}

/** Lowest first. */
function levelsOf(scores: Numbers, labels: Numbers): Float64Array {
  const positive: number[] = [];
  for (let i = 0; i < scores.length; i++) if (labels[i] === 1) positive.push(scores[i]);
  return new Float64Array(positive).sort().filter((score, i, sorted) => i === 0 || score !== sorted[i - 1]);
}

/** Each row's person, run by run, and where each run ends. It is a counting sort. */
function inRuns(scores: Numbers, labels: Numbers, people?: Numbers): [person: Int32Array, ends: Int32Array] {
  const levels = levelsOf(scores, labels);
  const runOf = new Int32Array(scores.length);
  const next = new Int32Array(RUNS.perLevel * levels.length + 2);
  for (let i = 0; i < scores.length; i++) {
    const below = countBelow(levels, scores[i]);
    const isTied = below < levels.length && levels[below] === scores[i];
    const level = levels.length - below - Number(isTied);
    runOf[i] = RUNS.perLevel * level + (isTied ? (labels[i] === 1 ? RUNS.positive : RUNS.tied) : RUNS.higher);
    next[runOf[i] + 1]++;
  }
  for (let run = 1; run < next.length; run++) next[run] += next[run - 1];
  const person = new Int32Array(scores.length);
  for (let i = 0; i < scores.length; i++) person[next[runOf[i]]++] = people ? people[i] : 0;
  return [person, next.subarray(0, -1)];
}

export function rank(scores: Numbers, labels: Numbers, people?: Numbers): Ranking {
  const [person, ends] = inRuns(scores, labels, people);
  const count = new Float64Array(person.length);
  const placeOf = new Int32Array(person.reduce((most, who) => Math.max(most, who), 0) + 1).fill(-1);
  const [met, latestCell]: number[][] = [[], []];
  let cells = 0;
  for (let run = 0, row = 0; run < ends.length; run++) {
    for (const first = cells; row < ends[run]; row++) {
      if (placeOf[person[row]] < 0) {
        placeOf[person[row]] = met.push(person[row]) - 1;
        latestCell.push(-1);
      }
      const place = placeOf[person[row]];
      if (latestCell[place] < first) {
        latestCell[place] = cells;
        person[cells++] = place;
      }
      count[latestCell[place]]++;
    }
    ends[run] = cells;
  }
  return { ends, person: person.slice(0, cells), count: count.slice(0, cells), people: met };
}

/** From each person's weight in each lane, writes the weight in each lane of all the cells up to each run's end. */
function sweep({ ends, person, count }: Ranking, weights: Float64Array, into: Float64Array): void {
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  for (let run = 0, cell = 0; run < ends.length; run++) {
    for (const end = ends[run]; cell < end; cell++) {
      const at = LANES * person[cell];
      const rows = count[cell];
      a += rows * weights[at];
      b += rows * weights[at + 1];
      c += rows * weights[at + 2];
      d += rows * weights[at + 3];
    }
    into[LANES * run] = a;
    into[LANES * run + 1] = b;
    into[LANES * run + 2] = c;
    into[LANES * run + 3] = d;
  }
}

function figuresIn(totals: Float64Array, lane: number): RankingFigures {
  const last = totals.length - LANES + lane;
  let found = 0;
  let misordered = 0;
  let precisions = 0;
  for (let at = lane; at < last; at += LANES * RUNS.perLevel) {
    const higher = totals[at + LANES * RUNS.higher];
    const tied = totals[at + LANES * RUNS.tied];
    const reached = totals[at + LANES * RUNS.positive];
    const here = reached - tied;
    misordered += here * ((higher + tied) / 2 - found);
    found += here;
    precisions += (here * found) / Math.max(reached, Number.MIN_VALUE);
  }
  const pairs = found * (totals[last] - found);
  return {
    auc: 1 - misordered / pairs,
    averagePrecision: pairs > 0 ? precisions / found : Number.NaN,
    pairs,
  };
}

/** Each weighting says how often each person counts; without one, once. Both figures are NaN without both classes. */
export function figuresUnder(
  ranking: Ranking,
  weightings: readonly (Float64Array | undefined)[],
): RankingFigures[] {
  const { people, ends } = ranking;
  const [weights, totals] = [people, ends].map(({ length }) => new Float64Array(LANES * length));
  const figures: RankingFigures[] = [];
  while (figures.length < weightings.length) {
    const lanes = weightings.slice(figures.length, figures.length + LANES);
    lanes.forEach((own, lane) => {
      for (let place = 0; place < people.length; place++)
        weights[LANES * place + lane] = own ? own[people[place]] : 1;
    });
    sweep(ranking, weights, totals);
    for (let lane = 0; lane < lanes.length; lane++) figures.push(figuresIn(totals, lane));
  }
  return figures;
}

export function figuresOf(ranking: Ranking, weights?: Float64Array): RankingFigures {
  return figuresUnder(ranking, [weights])[0];
}

export function auc(scores: Numbers, labels: Numbers): number {
  return figuresOf(rank(scores, labels)).auc;
}

export function averagePrecision(scores: Numbers, labels: Numbers): number {
  return figuresOf(rank(scores, labels)).averagePrecision;
}
