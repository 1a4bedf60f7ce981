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
  person: Int32Array;
  count: Float64Array;
  /** One more than the highest `person`. */
  people: number;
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
  const latestCell = new Int32Array(person.reduce((most, who) => Math.max(most, who), 0) + 1).fill(-1);
  let cells = 0;
  for (let run = 0, row = 0; run < ends.length; run++) {
    for (const first = cells; row < ends[run]; row++) {
      const who = person[row];
      if (latestCell[who] < first) {
        latestCell[who] = cells;
        person[cells++] = who;
      }
      count[latestCell[who]]++;
    }
    ends[run] = cells;
  }
  return { ends, person: person.slice(0, cells), count: count.slice(0, cells), people: latestCell.length };
}

/** Writes, for each run and then each weighting, the weight of all the cells up to its end. */
function sweep({ ends, person, count }: Ranking, weightings: Float64Array[], into: Float64Array): void {
  const [a, b = a, c = a, d = a] = weightings;
  let totalA = 0;
  let totalB = 0;
  let totalC = 0;
  let totalD = 0;
  for (let run = 0, cell = 0; run < ends.length; run++) {
    for (const end = ends[run]; cell < end; cell++) {
      const who = person[cell];
      const rows = count[cell];
      totalA += rows * a[who];
      totalB += rows * b[who];
      totalC += rows * c[who];
      totalD += rows * d[who];
    }
    into[LANES * run] = totalA;
    into[LANES * run + 1] = totalB;
    into[LANES * run + 2] = totalC;
    into[LANES * run + 3] = totalD;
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
    precisions += (here * found) / (reached || 1);
  }
  const pairs = found * (totals[last] - found);
  return {
    auc: 1 - misordered / pairs,
    averagePrecision: pairs > 0 ? precisions / found : Number.NaN,
    pairs,
  };
}

/** Each weighting says how often each person counts. Both figures are NaN without both classes. */
export function figuresUnder(ranking: Ranking, weightings: readonly Float64Array[]): RankingFigures[] {
  const totals = new Float64Array(LANES * ranking.ends.length);
  return weightings.map((_, index) => {
    if (index % LANES === 0) sweep(ranking, weightings.slice(index, index + LANES), totals);
    return figuresIn(totals, index % LANES);
  });
}

export function figuresOf(
  ranking: Ranking,
  weights: Float64Array = new Float64Array(ranking.people).fill(1),
): RankingFigures {
  return figuresUnder(ranking, [weights])[0];
}

export function auc(scores: Numbers, labels: Numbers): number {
  return figuresOf(rank(scores, labels)).auc;
}

export function averagePrecision(scores: Numbers, labels: Numbers): number {
  return figuresOf(rank(scores, labels)).averagePrecision;
}
