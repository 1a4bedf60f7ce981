import { stem } from './porter.ts';
import { STOP_WORDS } from './stop-words.ts';
import { bare, byWord, isWord, TITLE_END } from './tokens.ts';

/** How a kind of term is made from a word, which comes without its apostrophe. */
export interface Spelling {
  terms(word: string): string[];
  /** Further terms for a word in a title. */
  inTitle?(word: string): string[];
  /** How it is written in a pair with its neighbour. Without this there are no pairs. */
  inPair?(word: string): string;
}

export const STEMS: Spelling = {
  terms: (word) => (isWord(word) && !STOP_WORDS.has(word) ? [stem(word) || word] : []),
};

export const WORDS: Spelling = { terms: (word) => (isWord(word) ? [word] : []) };

interface Spelt {
  terms: number[];
  inTitle: number[];
  /** −1 for a word that no pair holds. */
  pairPart: number;
}

/** The terms of one post. Valid until the next is counted. */
export interface TermCounts {
  size: number;
  terms: Int32Array;
  /** By term. */
  counts: Int32Array;
}

/**
 * Counts the terms of tokenised posts. Given a `vocabulary` it counts only those, numbered as there.
 * Without one it learns each term as it comes, except from `hidden` words.
 */
export class Terms {
  readonly names: string[];
  readonly #numbers: Map<string, number>;
  readonly #learns: boolean;
  readonly #parts: string[] = [];
  readonly #partNumbers = new Map<string, number>();
  /** By the first part, then the second. */
  readonly #pairs: Map<number, number>[] = [];
  readonly #spelt: (word: number) => Spelt;
  #found: TermCounts = { size: 0, terms: new Int32Array(0), counts: new Int32Array(0) };

  constructor(
    words: readonly string[],
    spelling: Spelling,
    { vocabulary, hidden }: { vocabulary?: readonly string[]; hidden?: ReadonlySet<string> },
  ) {
    this.names = [...(vocabulary ?? [])];
    this.#numbers = new Map(this.names.map((name, term) => [name, term]));
    this.#learns = !vocabulary;
    this.#makeRoom();
    this.names.forEach((name, term) => {
      const [first, second] = name.split(' ');
      if (second !== undefined) this.#pairs[this.#part(first)].set(this.#part(second), term);
    });
    const numbered = (names: string[] = []): number[] =>
      names.map((name) => this.#term(name)).filter((term) => term >= 0);
    this.#spelt = byWord(words, (token) => {
      const word = bare(token);
      if (hidden?.has(word)) return { terms: [], inTitle: [], pairPart: -1 };
      const part = spelling.inPair?.(word);
      const pairPart =
        part === undefined || !(this.#learns || this.#partNumbers.has(part)) ? -1 : this.#part(part);
      return { terms: numbered(spelling.terms(word)), inTitle: numbered(spelling.inTitle?.(word)), pairPart };
    });
  }

  #makeRoom(): void {
    if (this.names.length <= this.#found.counts.length) return;
    const [terms, counts] = [0, 1].map(() => new Int32Array(2 * this.names.length));
    terms.set(this.#found.terms);
    counts.set(this.#found.counts);
    this.#found = { size: this.#found.size, terms, counts };
  }

  #term(name: string): number {
    const known = this.#numbers.get(name);
    if (known !== undefined || !this.#learns) return known ?? -1;
    this.#numbers.set(name, this.names.push(name) - 1);
    this.#makeRoom();
    return this.names.length - 1;
  }

  #part(text: string): number {
    if (!this.#partNumbers.has(text)) {
      this.#partNumbers.set(text, this.#parts.push(text) - 1);
      this.#pairs.push(new Map());
    }
    return this.#partNumbers.get(text) as number;
  }

  #pair(first: number, second: number): number {
    const known = this.#pairs[first].get(second);
    if (known !== undefined || !this.#learns) return known ?? -1;
    const term = this.#term(`${this.#parts[first]} ${this.#parts[second]}`);
    this.#pairs[first].set(second, term);
    return term;
  }

  #tally(term: number): void {
    const found = this.#found;
    if (found.counts[term]++ === 0) found.terms[found.size++] = term;
  }

  count(tokens: Int32Array): TermCounts {
    for (let i = 0; i < this.#found.size; i++) this.#found.counts[this.#found.terms[i]] = 0;
    this.#found.size = 0;
    let isTitle = true;
    let previous = -1;
    for (let place = 0; place < tokens.length; place++) {
      const { terms, inTitle, pairPart } = this.#spelt(tokens[place]);
      isTitle &&= tokens[place] !== TITLE_END;
      for (let i = 0; i < terms.length; i++) this.#tally(terms[i]);
      if (isTitle) for (let i = 0; i < inTitle.length; i++) this.#tally(inTitle[i]);
      const pair = previous >= 0 && pairPart >= 0 ? this.#pair(previous, pairPart) : -1;
      if (pair >= 0) this.#tally(pair);
      previous = pairPart;
    }
    return this.#found;
  }

  /** Each occurrence in order, for a spelling without pairs. */
  sequence(tokens: Int32Array): Int32Array {
    return Int32Array.from(Array.from(tokens).flatMap((token) => this.#spelt(token).terms));
  }
}
