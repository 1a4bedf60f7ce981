import type { Rows } from '../../core/numbers.ts';
import type { Community } from './community.ts';
import { vocabularyOf } from './features/vocabulary.ts';
import { tokensAt } from './post-tokens.ts';
import { Terms, WORDS } from './text/terms.ts';

export interface TellingWord {
  word: string;
  /** The label that it favours most. */
  label: number;
  /** By how many standard errors that label has more than its share of the posts with this word. */
  strength: number;
}

/** Strongest first. */
export function tellingWords(community: Community, rows: Rows, minAuthors: number): TellingWord[] {
  const { terms: vocabulary, posts } = vocabularyOf(community, rows, WORDS, minAuthors);
  const words = new Terms(community.words, WORDS, { vocabulary });
  const classes = [0, 1, 2].map(() => ({ holding: new Int32Array(vocabulary.length), words: 0 }));
  for (const row of rows) {
    const own = classes[community.label[row]];
    const { size, terms } = words.count(tokensAt(community.tokens, row));
    for (let i = 0; i < size; i++) own.holding[terms[i]]++;
    own.words += size;
  }
  // Shares of words, not of posts, or every word would favour the class with the longest posts.
  const shares = classes.map((own) => own.words / (classes[0].words + classes[1].words + classes[2].words));
  return vocabulary
    .map((word, term) => {
      const strengths = shares.map(
        (share, label) =>
          (classes[label].holding[term] - share * posts[term]) /
            Math.sqrt(posts[term] * share * (1 - share)) || 0,
      );
      const strength = Math.max(...strengths);
      return { word, label: strengths.indexOf(strength), strength };
    })
    .sort((a, b) => b.strength - a.strength);
}
