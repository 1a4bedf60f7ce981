import { PairTable } from '../../../core/pair-table.ts';
import { plainText } from '../../../study/markup.ts';

/** Every post's tokens are its title's, then this one, then its text's. */
export const TITLE_END = 0;

const LINE_END = 1;
const [NEWLINE, SPACE, QUOTE_MARK] = [...'\n >'].map((character) => character.charCodeAt(0));
/** Longer runs are cut, so that no word is as long as a post. */
const TOKEN =
  /\d{1,12}(?:[.,]\d{1,6})?|[\p{L}_][\p{L}\p{M}\d_]{0,39}(?:['’‘`´]\p{L}{1,3}(?!\p{L}))?|[^\s\p{M}\p{Cf}]/gu;
const ADDRESS = /\b(?:https?:\/\/|www\.)\S+/g;
const MENTION = /(?:@|\bu\/)[\p{L}\d_][\p{L}\d_.-]{0,60}/gu;

/** People type "haven't" and "havent" alike. */
export function bare(word: string): string {
  return word.length > 1 ? word.replace("'", '') : word;
}

export function isWord(token: string): boolean {
  return /^[\p{L}\d\p{Extended_Pictographic}]/u.test(token);
}

/** Numbers the distinct tokens of a community, so that work on a word is done once. */
export class Dictionary {
  readonly words = ['\u2029', '\n'];
  readonly #numbers = new Map<string, number>();
  /** From two hashes of the characters between spaces to their place in `#runs`: a count, then tokens. */
  readonly #places = new PairTable();
  readonly #runs: number[] = [];

  #learn(run: string): number {
    const tokens = run.toLowerCase().replace(ADDRESS, ' link ').replace(MENTION, ' @ ').match(TOKEN) ?? [];
    const place = this.#runs.push(tokens.length) - 1;
    for (const token of tokens) {
      const word = token.replace(/[’‘`´]/, "'");
      if (!this.#numbers.has(word)) this.#numbers.set(word, this.words.push(word) - 1);
      this.#runs.push(this.#numbers.get(word) as number);
    }
    return place;
  }

  /** Most runs have been seen before, and are then looked up without making a string of them. */
  #append(text: string, into: number[], mayQuote: boolean): void {
    const runs = this.#runs;
    let startsLine = true;
    for (let at = 0; at < text.length; ) {
      let code = text.charCodeAt(at);
      if (code <= SPACE) {
        if (code === NEWLINE && !startsLine) into.push(LINE_END);
        startsLine ||= code === NEWLINE;
        at++;
      } else if (mayQuote && startsLine && code === QUOTE_MARK && !/[\d!]/.test(text.charAt(at + 1))) {
        // A quotation is someone else's words, but ">100 days" and a spoiler's ">!" are none.
        at = text.indexOf('\n', at) + 1 || text.length;
      } else {
        const start = at;
        let a = 0;
        let b = 0;
        for (; code > SPACE; code = ++at < text.length ? text.charCodeAt(at) : SPACE) {
          a = Math.imul(a ^ code, 0x01000193);
          b = Math.imul((b ^ (b >>> 15)) + code, 0x9e3779b1);
        }
        let place = this.#places.get(a, b);
        if (place < 0) {
          place = this.#learn(text.slice(start, at));
          this.#places.add(a, b, place);
        }
        for (let i = 1; i <= runs[place]; i++) into.push(runs[place + i]);
        startsLine = false;
      }
    }
  }

  tokenise(title: string, text: string): number[] {
    const tokens: number[] = [];
    if (title) this.#append(plainText(title), tokens, false);
    tokens.push(TITLE_END);
    this.#append(plainText(text), tokens, true);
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
