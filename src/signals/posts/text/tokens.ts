import { plainText } from '../../../study/markup.ts';

/** Every post's tokens are its title's, then this one, then its text's. */
export const TITLE_END = 0;

/** Longer runs are cut, so that no word is as long as a post. */
const TOKEN =
  /\d{1,12}(?:[.,]\d{1,6})?|[\p{L}_][\p{L}\p{M}\d_]{0,39}(?:['’‘`´]\p{L}{1,3}(?!\p{L}))?|\n|[^\s\p{M}\p{Cf}]/gu;
/** Other people's words, addresses and names. */
const NOT_OWN = /^[ \t]*>.*$|\b(?:https?:\/\/|www\.)\S+|(?:@|\bu\/)[\p{L}\d_][\p{L}\d_.-]{0,60}/gmu;

function placeholder(found: string): string {
  return /^[@u]/.test(found) ? ' @ ' : /^[hw]/.test(found) ? ' link ' : '';
}

/** People type "haven't" and "havent" alike. */
export function bare(word: string): string {
  return word.length > 1 ? word.replace("'", '') : word;
}

export function isWord(token: string): boolean {
  return /^[\p{L}\d\p{Extended_Pictographic}]/u.test(token);
}

/** Numbers the distinct tokens of a community, so that work on a word is done once. */
export class Dictionary {
  readonly words: string[] = [];
  readonly #numbers = new Map<string, number>();

  constructor() {
    this.#add('\u2029');
  }

  #add(token: string): number {
    const word = token.replace(/[’‘`´]/, "'");
    const number = this.#numbers.get(word) ?? this.words.push(word) - 1;
    this.#numbers.set(word, number).set(token, number);
    return number;
  }

  #append(text: string, into: number[]): void {
    const tokens = plainText(text).toLowerCase().replace(NOT_OWN, placeholder).match(TOKEN) ?? [];
    let previous = '\n';
    for (const token of tokens) {
      if (token !== '\n' || previous !== '\n') into.push(this.#numbers.get(token) ?? this.#add(token));
      previous = token;
    }
  }

  tokenise(title: string, text: string): number[] {
    const tokens: number[] = [];
    if (title) this.#append(title, tokens);
    tokens.push(TITLE_END);
    this.#append(text, tokens);
    return tokens;
  }
}

/** `work` for a word, by its number, done when first asked for. */
export function byWord<T>(
  words: readonly string[],
  work: (word: string, number: number) => T,
): (number: number) => T {
  const known = Array.from<T | undefined>({ length: words.length });
  return (number) => {
    known[number] ??= work(words[number], number);
    return known[number];
  };
}
