import { countBelow, type Numbers } from '../core/numbers.ts';

/**
 * Scores reduced to what AUC and average precision depend on, so that people can be reweighted
 * cheaply. A level is one score that some positive has; levels run from the highest down. Each
 * cell counts one person's rows at one level, or strictly between it and the level above.
 */
export interface Ranking {
  /** Where each level's cells end. The last level holds the negatives below every positive. */
  ends: Int32Array;
  person: Int32Array;
  positives: Float64Array;
  tiedNegatives: Float64Array;
  higherNegatives: Float64Array;
}

export interface RankingFigures {
  auc: number;
  averagePrecision: number;
  /** The number of (positive, negative) pairs behind the AUC. */
  pairs: number;
}

export function rank(scores: Numbers, labels: Numbers, people?: Numbers): Ranking {
  const positive = Float64Array.from(scores)
    .filter((_, i) => labels[i] === 1)
    .sort();
  const levels = positive.filter((score, i) => i === 0 || score !== positive[i - 1]);
  let personCount = 1;
  for (let i = 0; people && i < people.length; i++) personCount = Math.max(personCount, people[i] + 1);

  // One sortable number a row: its level, then its person, then which of the three counts it joins.
  const keys = new Float64Array(scores.length);
  for (let i = 0; i < keys.length; i++) {
    const below = countBelow(levels, scores[i]);
    const tied = levels[below] === scores[i];
    const level = levels.length - below - (tied ? 1 : 0);
    const kind = labels[i] === 1 ? 0 : tied ? 1 : 2;
    keys[i] = (level * personCount + (people?.[i] ?? 0)) * 4 + kind;
  }
  keys.sort();

  const ends = new Int32Array(levels.length + 1);
  const person = new Int32Array(keys.length);
  const counts = [0, 1, 2].map(() => new Float64Array(keys.length));
  let cells = 0;
  let previous = -1;
  for (const key of keys) {
    const cell = Math.floor(key / 4);
    if (cell !== previous) person[cells++] = cell % personCount;
    previous = cell;
    counts[key % 4][cells - 1]++;
    ends[Math.floor(cell / personCount)] = cells;
  }
  ends[levels.length] = cells;
  const [positives, tiedNegatives, higherNegatives] = counts.map((count) => count.slice(0, cells));
  return { ends, person: person.slice(0, cells), positives, tiedNegatives, higherNegatives };
}

/** Both figures are NaN without both classes. `weights` says how often each person counts. */
export function figuresOf(ranking: Ranking, weights?: Float64Array): RankingFigures {
  const { ends, person, positives, tiedNegatives, higherNegatives } = ranking;
  let found = 0;
  let negatives = 0;
  let misordered = 0;
  let precisions = 0;
  let cell = 0;
  for (let level = 0; level < ends.length; level++) {
    let here = 0;
    let tied = 0;
    for (const end = ends[level]; cell < end; cell++) {
      const weight = weights ? weights[person[cell]] : 1;
      here += weight * positives[cell];
      tied += weight * tiedNegatives[cell];
      negatives += weight * higherNegatives[cell];
    }
    misordered += here * (negatives + tied / 2);
    negatives += tied;
    found += here;
    if (here > 0) precisions += (here * found) / (found + negatives);
  }
  const pairs = found * negatives;
  return {
    auc: 1 - misordered / pairs,
    averagePrecision: pairs > 0 ? precisions / found : Number.NaN,
    pairs,
  };
}

export function auc(scores: Numbers, labels: Numbers): number {
  return figuresOf(rank(scores, labels)).auc;
}

export function averagePrecision(scores: Numbers, labels: Numbers): number {
  return figuresOf(rank(scores, labels)).averagePrecision;
}
