import { STOP_WORDS } from '../text/stop-words.ts';
import { bare, Dictionary, isWord } from '../text/tokens.ts';
import { perCommunity } from './set.ts';

/**
 * The words by which members call each other: a name of one word, each word of a name with spaces, and the
 * parts of one like "quokka-lady" if anyone wrote it out. An everyday word gives nobody away.
 */
export const namesOf = perCommunity(({ authors, lexicon, words, tokens }) => {
  const own = new Dictionary();
  const numbers = new Map(words.map((word, number) => [word, number]));
  const names: string[] = [];
  const byFirst = new Map<number | undefined, string[][]>();
  for (const author of authors) {
    const parts = own
      .tokenise('', author)
      .slice(1)
      .map((token) => own.words[token]);
    const first = numbers.get(parts[0]);
    if (parts.length === 1 || /\s/.test(author)) names.push(...parts);
    else byFirst.set(first, [...(byFirst.get(first) ?? []), parts]);
  }
  const starts = Uint8Array.from(words, (_, number) => Number(byFirst.has(number)));
  const written = new Set<string[]>();
  for (const post of tokens) {
    for (let at = 0; at < post.length; at++) {
      if (!starts[post[at]]) continue;
      for (const parts of byFirst.get(post[at]) ?? [])
        if (parts.every((part, i) => words[post[at + i]]?.replace(/'s$/, '') === part)) written.add(parts);
    }
  }
  const everyday = new Set([...STOP_WORDS, ...Object.values(lexicon).flat()]);
  const telling = [...names, ...[...written].flat()]
    .map(bare)
    .filter((name) => isWord(name) && !everyday.has(name));
  return new Set(telling.flatMap((name) => [name, `${name}s`]));
});
