import { z } from 'zod';
import { HOUR } from '../../../core/time.ts';
import { fromDense } from '../../../learners/sparse/rows.ts';
import { NOBODY } from '../../../study/forum.ts';
import type { Community } from '../community.ts';
import { byWord, isWord } from '../text/tokens.ts';
import { featureSet, perCommunity } from './set.ts';

const wordnessOf = perCommunity(({ words }) => byWord(words, (word) => Number(isWord(word))));

export function wordCount(community: Community, tokens: Int32Array): number {
  const wordness = wordnessOf(community);
  let count = 0;
  for (let i = 0; i < tokens.length; i++) count += wordness(tokens[i]);
  return count;
}

/** For each place in the order: the thread's people up to it, and where its own author first wrote there. */
const castOf = perCommunity(({ order, from, author }) => {
  const [people, firstPlace] = [0, 1].map(() => new Int32Array(order.length));
  const met = new Map<number, number>();
  order.forEach((row, at) => {
    if (at === from[row]) met.clear();
    // Deleted authors are not one person.
    const who = author[row] === NOBODY ? -1 - at : author[row];
    if (!met.has(who)) met.set(who, at);
    people[at] = met.size;
    firstPlace[at] = met.get(who) as number;
  });
  return { people, firstPlace };
});

/**
 * The first part of the paper's set 5: whether the post is a comment, its words, and the hours, comments
 * and people of the thread that it and its neighbours make up.
 */
export const thread = featureSet({
  saved: z.null(),
  fit: () => null,
  open: (_, community) => (batch) => {
    const { order, place, from, to, time, opens } = community;
    const { people, firstPlace } = castOf(community);
    const rows = Array.from(batch.rows, (row, index) => {
      const [first, last] = [from[row], to[row] - 1];
      const isBeyond = place[row] > last;
      const posts = last - first + 1 + Number(isBeyond);
      return [
        1 - opens[row],
        wordCount(community, batch.tokens[index]),
        (time[isBeyond ? row : order[last]] - time[order[first]]) / HOUR,
        posts - opens[order[first]],
        (last < first ? 0 : people[last]) + Number(firstPlace[place[row]] > last),
      ];
    });
    return fromDense(rows, 5);
  },
});
