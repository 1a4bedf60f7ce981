import { groupRows, type Rows } from '../../../core/numbers.ts';
import { NOBODY } from '../../../study/forum.ts';
import type { Community } from '../community.ts';
import { type Spelling, Terms } from '../text/terms.ts';
import { namesOf } from './names.ts';

export interface Vocabulary {
  /** Sorted, so that no result depends on the order of the posts. */
  terms: string[];
  /** How many of the posts hold each. */
  posts: number[];
}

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
  const terms = new Terms(community.words, spelling, { hidden: namesOf(community) });
  const [voices, posts, lastVoice]: number[][] = [[], [], []];
  for (const [voice, own] of groupRows(
    rows,
    community.authors.length > 0 ? community.author : community.thread,
  )) {
    for (const row of own) {
      const found = terms.count(community.tokens[row]);
      for (let term = posts.length; term < terms.names.length; term++) {
        [voices[term], posts[term], lastVoice[term]] = [0, 0, NOBODY - 1];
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
  const kept = [...voices.keys()]
    .filter((term) => voices[term] >= minAuthors)
    .sort((a, b) => (names[a] < names[b] ? -1 : 1));
  return { terms: kept.map((term) => names[term]), posts: kept.map((term) => posts[term]) };
}
