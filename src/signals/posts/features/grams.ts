import { z } from 'zod';
import { memoised } from '../../../core/memo.ts';
import { sum } from '../../../core/numbers.ts';
import { RowsBuilder } from '../../../learners/sparse/rows.ts';
import { UNITS } from '../text/lexicon.ts';
import { numeralOf } from '../text/numerals.ts';
import { REMEMBERED_WORDS, type Spelling, type TermCounts, Terms } from '../text/terms.ts';
import { isWord } from '../text/tokens.ts';
import { featureSet, perCommunity } from './set.ts';
import { vocabularyOf } from './vocabulary.ts';

/** A term's first character says its family: word or pair, word of a title, or piece of a word. */
const FAMILIES = ['w', 't', 'p'];
const FAMILY_LENGTHS = [1, 0.5, 1];
/** A little more than is usual. */
const TERMS_A_TOKEN = 3;
const DAMPED = Float64Array.from({ length: 64 }, (_, count) => 1 + Math.log(count));

/** Each run of four letters. */
function piecesOf(word: string): string[] {
  const letters = ['_', ...word, '_'];
  return letters.slice(3).map((last, at) => `p${letters[at]}${letters[at + 1]}${letters[at + 2]}${last}`);
}

const spellingOf = perCommunity(({ lexicon }): Spelling => {
  const units = new Set(UNITS.flatMap((unit) => lexicon[unit]));
  // "3 weeks" and "five days" are the same pair.
  const general = (word: string): string => ((numeralOf(word)?.form ?? 'article') === 'article' ? word : '0');
  return {
    terms: memoised(
      (word) => [`w${general(word)}`, ...(isWord(word) && general(word) !== '0' ? piecesOf(word) : [])],
      REMEMBERED_WORDS,
    ),
    inTitle: (word) => [`t${general(word)}`],
    inPair: (word) => (units.has(word) ? 'w00' : `w${general(word)}`),
  };
});

/** Gives the values of a post's terms, which are valid until the next post's. */
function weighing(saved: { terms: string[]; weights: number[] }): (found: TermCounts) => Float64Array {
  const familyOf = Uint8Array.from(saved.terms, (term) => FAMILIES.indexOf(term[0]));
  const weights = new Float64Array(saved.weights);
  const [families, values] = [new Uint8Array(weights.length), new Float64Array(weights.length)];
  const scales = new Float64Array(FAMILIES.length);
  return ({ size, terms, counts }) => {
    for (let i = 0; i < size; i++) {
      const term = terms[i];
      values[i] = weights[term] * DAMPED[Math.min(counts[term], DAMPED.length - 1)];
      families[i] = familyOf[term];
    }
    scales.fill(0);
    for (let i = 0; i < size; i++) scales[families[i]] += values[i] * values[i];
    for (let i = 0; i < scales.length; i++) scales[i] = FAMILY_LENGTHS[i] / Math.sqrt(scales[i] || 1);
    for (let i = 0; i < size; i++) values[i] *= scales[families[i]];
    return values.subarray(0, size);
  };
}

/** TF-IDF of words, pairs of words and pieces of words, each family scaled to a fixed length. */
export const grams = featureSet({
  saved: z.object({ terms: z.array(z.string()), weights: z.array(z.number()) }),
  fit({ community, train, minAuthors }) {
    const { terms, posts } = vocabularyOf(community, train, spellingOf(community), minAuthors);
    return { terms, weights: posts.map((count) => 1 + Math.log((1 + train.length) / (1 + count))) };
  },
  open(saved, community) {
    const counter = new Terms(community.words, spellingOf(community), { vocabulary: saved.terms });
    const weighted = weighing(saved);
    return (batch) => {
      const builder = new RowsBuilder(TERMS_A_TOKEN * sum(batch.tokens.map(({ length }) => length)));
      for (const tokens of batch.tokens) {
        const found = counter.count(tokens);
        builder.endRowWith(found.terms.subarray(0, found.size), weighted(found));
      }
      return builder.finish(saved.terms.length);
    };
  },
});
