import { memoised } from '../../../core/memo.ts';
import { filterRows, groupRows, type Rows, range } from '../../../core/numbers.ts';
import { NOBODY } from '../../../study/forum.ts';
import type { Community } from '../community.ts';
import { tokensAt } from '../post-tokens.ts';
import { type Spelling, Terms } from '../text/terms.ts';
import { namesOf } from './names.ts';
import { perCommunity } from './set.ts';

export interface Vocabulary {
  /** Sorted, so that no result depends on the order of the posts. */
  terms: string[];
  /** How many of the posts hold each. */
  posts: number[];
}

/** One for all of a community's folds, which then spell each word once. It only numbers terms, so nothing leaks. */
const countersOf = perCommunity((community) =>
  memoised((spelling: Spelling) => new Terms(community.words, spelling, { hidden: namesOf(community) })),
);

/**
 * The terms that at least `minAuthors` authors used in `rows`, without authors' names. Posts with no
 * author count as one voice, as they may all be one person's; if no post has an author, each thread does.
 */
export function vocabularyOf(
  community: Community,
  rows: Rows,
  spelling: Spelling,
  minAuthors: number,
): Vocabulary {
  const terms = countersOf(community)(spelling);
  const [voices, posts, lastVoice]: number[][] = [[], [], []];
  for (const [voice, own] of groupRows(
    rows,
    community.authors.length > 0 ? community.author : community.thread,
  )) {
    for (const row of own) {
      const found = terms.count(tokensAt(community.tokens, row));
      while (posts.length < terms.names.length) {
        voices.push(0);
        posts.push(0);
        lastVoice.push(NOBODY - 1);
      }
      for (let i = 0; i < found.size; i++) {
        const term = found.terms[i];
        posts[term]++;
        if (lastVoice[term] !== voice) voices[term]++;
        lastVoice[term] = voice;
      }
    }
  }
  const { names } = terms;
  const kept = [...filterRows(range(voices.length), (term) => voices[term] >= minAuthors)].sort((a, b) =>
    names[a] < names[b] ? -1 : 1,
  );
  return { terms: kept.map((term) => names[term]), posts: kept.map((term) => posts[term]) };
}
