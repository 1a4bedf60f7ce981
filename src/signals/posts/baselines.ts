import { groupRows, type Rows, take } from '../../core/numbers.ts';
import { calibrated } from '../../evaluation/calibration.ts';
import type { Fold } from '../../evaluation/splits.ts';
import type { Phrases } from '../../evaluation/verdict.ts';
import { fitLogistic } from '../../learners/logistic.ts';
import { NOBODY } from '../../study/forum.ts';
import type { Community } from './community.ts';
import { markerOf } from './features/domain.ts';
import { wordCount } from './features/thread.ts';
import { tokensAt } from './post-tokens.ts';

export const BASELINE_PHRASES: Phrases = {
  length: 'the post’s length and type',
  'time-span': 'any mention of a span of time',
  'own-rate': 'the author’s earlier labels',
};

/** Log-odds from the author's labelled posts before this one, with one of each class added. */
function ownRates({ author, time, label }: Community, rows: Rows): Float64Array {
  const logOdds = new Float64Array(author.length);
  for (const [who, own] of groupRows(rows, author)) {
    if (who === NOBODY) continue;
    const counts = [1, 1];
    let seen = 0;
    for (const row of own.sort((a, b) => time[a] - time[b])) {
      while (time[own[seen]] < time[row]) counts[Number(label[own[seen++]] === 0)]++;
      logOdds[row] = Math.log(counts[1] / counts[0]);
    }
  }
  return logOdds;
}

/** Each baseline's out-of-fold chances, with an entry for every post. */
export function baselineRisks(
  community: Community,
  rows: Rows,
  positive: Uint8Array,
  folds: readonly Fold[],
): [string, Float64Array][] {
  const column = (value: (tokens: Int32Array) => number): Float64Array => {
    const values = new Float64Array(positive.length);
    for (const row of rows) values[row] = value(tokensAt(community.tokens, row));
    return values;
  };
  const inputs = {
    length: [column((tokens) => Math.log1p(wordCount(community, tokens))), community.opens],
    'time-span': [
      column((tokens) =>
        Number(
          markerOf(community)
            .marks(tokens)
            .some(({ kind }) => kind === 'span'),
        ),
      ),
    ],
    'own-rate': [ownRates(community, rows)],
  };
  return Object.entries(inputs).map(([name, columns]) => {
    const risk = new Float64Array(positive.length).fill(Number.NaN);
    for (const { train, test } of folds) {
      const fitted = fitLogistic(
        columns.map((own) => take(own, train)),
        take(positive, train),
        1,
      );
      for (const [i, value] of calibrated(
        fitted,
        columns.map((own) => take(own, test)),
      ).entries())
        risk[test[i]] = value;
    }
    return [name, risk];
  });
}
