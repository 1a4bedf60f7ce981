import { concatRows, groupRows, mean, type Numbers, type Rows, sum, take } from '../core/numbers.ts';
import type { Random } from '../core/random.ts';

const DEALS = 30;

export interface Fold {
  train: Rows;
  test: Rows;
}

/** Shuffles each stratum and deals its members to the folds in turn, like cards. */
function deal(strata: number[][], folds: number, random: Random): Map<number, number> {
  const members = strata.flatMap((stratum) => random.shuffle(stratum));
  return new Map(members.map((member, index) => [member, index % folds]));
}

function foldsBy(rows: Rows, folds: number, foldOf: (row: number) => number | undefined): Fold[] {
  const assigned = rows.map((row) => foldOf(row) ?? -1);
  return Array.from({ length: folds }, (_, fold) => ({
    train: rows.filter((__, i) => assigned[i] !== fold),
    test: rows.filter((__, i) => assigned[i] === fold),
  }));
}

/**
 * Keeps each group on one side, and spreads the groups that have any positive row evenly. With as
 * many folds as groups it leaves one out. Of many deals it takes the one whose folds are most
 * alike in prevalence: a fold with more positives than its training set gets risks that are too
 * low, which pulls the pooled AUC down.
 */
export function groupedFolds(
  rows: Rows,
  groups: Numbers,
  labels: Numbers,
  folds: number,
  random: Random,
): Fold[] {
  const prevalence = mean(take(labels, rows));
  const strata: number[][] = [[], []];
  const surplus = new Map<number, number>();
  for (const [group, members] of groupRows(rows, groups)) {
    const positives = sum(take(labels, members));
    strata[positives > 0 ? 0 : 1].push(group);
    surplus.set(group, positives - prevalence * members.length);
  }
  const deals = Array.from({ length: DEALS }, () => {
    const foldOf = deal(strata, folds, random);
    const totals = new Float64Array(folds);
    for (const [group, fold] of foldOf) totals[fold] += surplus.get(group) ?? 0;
    // Rounded, so that deals that differ only in the folds' order tie exactly.
    return { foldOf, imbalance: Math.round(sum(totals.map((total) => total ** 2))) };
  });
  const { foldOf } = deals.reduce((best, next) => (next.imbalance < best.imbalance ? next : best));
  return foldsBy(rows, folds, (row) => foldOf.get(groups[row]));
}

/** Splits rows at random, evenly within each stratum. A person's rows land on both sides. */
export function randomFolds(rows: Rows, strata: Numbers, folds: number, random: Random): Fold[] {
  const foldOf = deal(
    [...groupRows(rows, strata).values()].map((members) => [...members]),
    folds,
    random,
  );
  return foldsBy(rows, folds, (row) => foldOf.get(row));
}

/**
 * Cuts each group's rows, in order of time, into `folds` + 1 equal parts; each fold tests one part
 * and trains on those before it. A row is not trained on if its label is settled (`knownAt`) only
 * after the test part begins.
 */
export function overTimeFolds(
  rows: Rows,
  groups: Numbers,
  times: Numbers,
  knownAt: Numbers,
  folds: number,
): Fold[] {
  const timelines = [...groupRows(rows, groups).values()].map((own) =>
    own.sort((a, b) => times[a] - times[b]),
  );
  return Array.from({ length: folds }, (_, fold) => {
    const parts = timelines.map((own) => {
      const [start, end] = [fold + 1, fold + 2].map((part) => Math.floor((own.length * part) / (folds + 1)));
      return {
        train: own.subarray(0, start).filter((row) => knownAt[row] <= times[own[start]]),
        test: own.subarray(start, end),
      };
    });
    return {
      train: concatRows(parts.map(({ train }) => train)),
      test: concatRows(parts.map(({ test }) => test)),
    };
  });
}
