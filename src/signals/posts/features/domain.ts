import { z } from 'zod';
import { fromDense, RowsBuilder } from '../../../learners/sparse/rows.ts';
import type { Community } from '../community.ts';
import { tokensAt } from '../post-tokens.ts';
import { type Abstinence, abstinenceOf } from '../text/abstinence.ts';
import { CUES } from '../text/lexicon.ts';
import { type Mark, Marker } from '../text/marks.ts';
import { TITLE_END } from '../text/tokens.ts';
import { featureSet, perCommunity } from './set.ts';

export const markerOf = perCommunity(({ words, lexicon }) => new Marker(words, lexicon));

export function abstinenceAt(community: Community, row: number): Abstinence | undefined {
  const [marker, tokens] = [markerOf(community), tokensAt(community.tokens, row)];
  return abstinenceOf(marker, tokens, marker.marks(tokens));
}

const DOMAIN: ((mark: Mark) => boolean)[] = [
  ({ kind }) => kind === 'first_person',
  (mark) => mark.kind === 'span' && mark.form !== 'numbered' && mark.form !== 'ago',
  (mark) => mark.kind === 'span' && mark.form === 'numbered',
  (mark) =>
    mark.kind === 'span'
      ? mark.form === 'counter'
      : mark.kind === 'community' || mark.kind === 'day_counters',
];

/** The paper's set 3: counts of first-person words, of "5 days", of "day 5", and of community terms. */
export const domain = featureSet({
  saved: z.null(),
  fit: () => null,
  open: (_, community) => (batch) => {
    const marks = batch.tokens.map((tokens) => markerOf(community).marks(tokens));
    return fromDense(
      marks.map((own) => DOMAIN.map((counts) => own.filter(counts).length)),
      DOMAIN.length,
    );
  },
});

const KINDS = new Map([...CUES, 'span'].map((kind, index) => [kind, index]));
const CERTAINTIES = 3;
const WIDTH = 2 * KINDS.size + CERTAINTIES + 1;
/** Against n-grams of length 1, which sets how little the ridge holds these back. */
const WEIGHTS = { cue: 0.2, stated: 0.5 };

/** How often each kind of phrase stands in the title and in the text, and whether an abstinence is stated. */
export const cues = featureSet({
  saved: z.null(),
  fit: () => null,
  open: (_, community) => (batch) => {
    const marker = markerOf(community);
    const builder = new RowsBuilder();
    const counts = new Int32Array(2 * KINDS.size);
    for (const tokens of batch.tokens) {
      const marks = marker.marks(tokens);
      const titleEnd = tokens.indexOf(TITLE_END);
      counts.fill(0);
      for (const { kind, start } of marks)
        counts[2 * (KINDS.get(kind) as number) + Number(start < titleEnd)]++;
      for (let i = 0; i < counts.length; i++)
        if (counts[i] > 0) builder.add(i, WEIGHTS.cue * Math.log2(1 + counts[i]));
      const stated = abstinenceOf(marker, tokens, marks);
      if (stated)
        for (const column of [0, stated.certainty]) builder.add(counts.length + column, WEIGHTS.stated);
      builder.endRow();
    }
    return builder.finish(WIDTH);
  },
});
