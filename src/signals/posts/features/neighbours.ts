import { z } from 'zod';
import { type Rows, sum } from '../../../core/numbers.ts';
import { impurity } from '../../../learners/sparse/cuts.ts';
import { RowsBuilder } from '../../../learners/sparse/rows.ts';
import type { Community } from '../community.ts';
import { tokensAt } from '../post-tokens.ts';
import { STEMS, Terms } from '../text/terms.ts';
import { featureSet } from './set.ts';
import { vocabularyOf } from './vocabulary.ts';

const TOP = 100;

/** For each place in the order, how many of `rows` have that post as a neighbour. */
function timesNeighbour({ order, place, from, to }: Community, rows: Rows): Int32Array {
  const times = new Int32Array(order.length + 1);
  for (const row of rows) {
    times[from[row]]++;
    times[to[row]]--;
  }
  for (let at = 1; at < times.length; at++) times[at] += times[at - 1];
  for (const row of rows) if (place[row] < to[row]) times[place[row]]--;
  return times;
}

/**
 * The rest of the paper's set 5: counts, among a post's neighbours, of the 100 stems that best tell the
 * neighbours of positive posts from those of negative ones, each times its between-class ratio.
 */
export const neighbours = featureSet({
  saved: z.array(z.object({ stem: z.string(), ratio: z.number() })),
  fit({ community, train, minAuthors }) {
    const { order, place, label, tokens, words } = community;
    const groups = [false, true].map((side) =>
      timesNeighbour(
        community,
        train.filter((row) => (label[row] === 0) === side),
      ),
    );
    const rows = order.filter((_, at) => groups[0][at] + groups[1][at] > 0);
    const { terms: vocabulary } = vocabularyOf(community, rows, STEMS, minAuthors);
    const stems = new Terms(words, STEMS, { vocabulary });
    const [negative, positive] = groups.map((times) => {
      const [holding, uses] = [0, 1].map(() => new Float64Array(vocabulary.length));
      for (const row of rows) {
        const own = times[place[row]];
        if (own === 0) continue;
        const { size, terms, counts } = stems.count(tokensAt(tokens, row));
        for (let i = 0; i < size; i++) {
          holding[terms[i]] += own;
          uses[terms[i]] += own * counts[terms[i]];
        }
      }
      return { posts: sum(times), holding, uses };
    });
    if (negative.posts * positive.posts === 0) return [];
    const ranked = vocabulary.map((stem, term) => {
      const [a, b] = [negative.holding[term], positive.holding[term]];
      // Half a use more on each side keeps the ratio finite.
      const [rare, common] = [negative, positive].map(({ uses, posts }) => (uses[term] + 0.5) / posts);
      return {
        stem,
        ratio: common / rare,
        entropy: impurity(a, b) + impurity(negative.posts - a, positive.posts - b),
      };
    });
    return ranked
      .sort((a, b) => a.entropy - b.entropy)
      .slice(0, TOP)
      .map(({ stem, ratio }) => ({ stem, ratio }));
  },
  open(saved, { words, tokens, order, place, from, to }) {
    const stems = new Terms(words, STEMS, { vocabulary: saved.map(({ stem }) => stem) });
    const totals = new Float64Array(saved.length);
    const add = (row: number, sign: number): void => {
      const { size, terms, counts } = stems.count(tokensAt(tokens, row));
      for (let i = 0; i < size; i++) totals[terms[i]] += sign * counts[terms[i]];
    };
    // `totals` holds these places. It is kept between batches, so a long thread is read once.
    let [start, end] = [0, 0];
    return (batch) => {
      const builder = new RowsBuilder();
      for (const row of batch.rows) {
        if (saved.length > 0) {
          if (from[row] !== start || to[row] < end) {
            [start, end] = [from[row], from[row]];
            totals.fill(0);
          }
          while (end < to[row]) add(order[end++], 1);
          if (place[row] < end) add(row, -1);
          for (let term = 0; term < saved.length; term++) builder.add(term, totals[term] * saved[term].ratio);
          if (place[row] < end) add(row, 1);
        }
        builder.endRow();
      }
      return builder.finish(saved.length);
    };
  },
});
