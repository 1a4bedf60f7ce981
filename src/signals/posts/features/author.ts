import { z } from 'zod';
import { countBelow, groupRows, take } from '../../../core/numbers.ts';
import { DAY } from '../../../core/time.ts';
import { fromDense } from '../../../learners/sparse/rows.ts';
import { NOBODY } from '../../../study/forum.ts';
import { featureSet, perCommunity } from './set.ts';

/** Each author's times of posting, in order. */
const postingsOf = perCommunity(
  ({ order, author, time }) =>
    new Map([...groupRows(order, author)].map(([number, rows]) => [number, take(time, rows).sort()])),
);

/**
 * The paper's set 4, as of the post: days since joining, earlier posts, earlier visits. Without a date
 * of joining, tenure runs from the first post or visit. A post with no author has no history.
 */
export const author = featureSet({
  saved: z.null(),
  fit: () => null,
  open: (_, community) => (batch) => {
    const rows = Array.from(batch.rows, (row) => {
      const [who, now] = [community.author[row], community.time[row]];
      if (who === NOBODY) return [0, 0, 0];
      const posts = postingsOf(community).get(who) as Float64Array;
      const visits = community.visits[who] ?? [];
      const joined = Math.min(community.joined[who] ?? now, posts[0], visits[0] ?? now);
      return [(now - joined) / DAY, countBelow(posts, now), countBelow(visits, now)];
    });
    return fromDense(rows, 3);
  },
});
