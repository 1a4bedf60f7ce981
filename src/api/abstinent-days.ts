import { abstinenceOf } from '../signals/posts/text/abstinence.ts';
import { type Lexicon, SMOKING_LEXICON } from '../signals/posts/text/lexicon.ts';
import { Marker } from '../signals/posts/text/marks.ts';
import { Dictionary } from '../signals/posts/text/tokens.ts';

/** The days for which an English post says that its author has been abstinent, if it does. */
export function abstinentDays(
  post: string | { title?: string; text: string },
  lexicon: Partial<Lexicon> = {},
): number | undefined {
  const { title = '', text } = typeof post === 'string' ? { text: post } : post;
  const dictionary = new Dictionary();
  const tokens = Int32Array.from(dictionary.tokenise(title, text));
  const marker = new Marker(dictionary.words, { ...SMOKING_LEXICON, ...lexicon });
  return abstinenceOf(marker, tokens, marker.marks(tokens))?.days;
}
