import { memoised } from '../../../core/memo.ts';
import { PairTable } from '../../../core/pair-table.ts';
import { stem } from './porter.ts';
import { STOP_WORDS } from './stop-words.ts';
import { bare, isWord, TITLE_END } from './tokens.ts';

/** How a kind of term is made from a word, which comes without its apostrophe. */
export interface Spelling {
  terms(word: string): string[];
  /** Further terms for a word in a title. */
  inTitle?(word: string): string[];
  /** How it is written in a pair with its neighbour. Without this there are no pairs. */
  inPair?(word: string): string;
}

/** Every fold spells the same words again, so a costly spelling remembers this many. */
export const REMEMBERED_WORDS = 30_000;

export const STEMS: Spelling = {
  terms: memoised(
    (word) => (isWord(word) && !STOP_WORDS.has(word) ? [stem(word) || word] : []),
    REMEMBERED_WORDS,
  ),
};

export const WORDS: Spelling = { terms: (word) => (isWord(word) ? [word] : []) };

/** The terms of one post. Valid until the next is counted. */
export interface TermCounts {
  size: number;
  terms: Int32Array;
  /** By term. */
  counts: Int32Array;
}

const HEADER = 3;

function withRoom(values: Int32Array, size: number): Int32Array {
  if (size <= values.length) return values;
  const larger = new Int32Array(2 * size);
  larger.set(values);
  return larger;
}

/**
 * Counts the terms of tokenised posts. Given a `vocabulary` it counts only those, numbered as there.
 * Without one it learns each term as it comes, except from `hidden` words.
 */
export class Terms {
  readonly names: string[];
  readonly #words: readonly string[];
  readonly #spelling: Spelling;
  readonly #hidden: ReadonlySet<string> | undefined;
  readonly #learns: boolean;
  readonly #numbers = new Map<string, number>();
  readonly #parts: string[] = [];
  readonly #partNumbers = new Map<string, number>();
  readonly #pairs = new PairTable();
  /** For each word met so far, its place in `#spelt`. */
  readonly #places: Int32Array;
  /** For each of them: its part in pairs or −1, where its terms end, where those in a title do, the terms. */
  #spelt: Int32Array = new Int32Array(1024);
  #speltSize = 1;
  readonly #found: TermCounts;

  constructor(
    words: readonly string[],
    spelling: Spelling,
    { vocabulary, hidden }: { vocabulary?: readonly string[]; hidden?: ReadonlySet<string> },
  ) {
    this.names = [...(vocabulary ?? [])];
    this.#words = words;
    this.#spelling = spelling;
    this.#hidden = hidden;
    this.#learns = !vocabulary;
    this.#places = new Int32Array(words.length);
    this.#found = {
      size: 0,
      terms: new Int32Array(this.names.length),
      counts: new Int32Array(this.names.length),
    };
    this.names.forEach((name, term) => {
      this.#numbers.set(name, term);
      const space = name.indexOf(' ');
      if (space >= 0)
        this.#pairs.add(this.#part(name.slice(0, space)), this.#part(name.slice(space + 1)), term);
    });
  }

  #term(name: string): number {
    const known = this.#numbers.get(name);
    if (known !== undefined || !this.#learns) return known ?? -1;
    this.#numbers.set(name, this.names.push(name) - 1);
    this.#found.terms = withRoom(this.#found.terms, this.names.length);
    this.#found.counts = withRoom(this.#found.counts, this.names.length);
    return this.names.length - 1;
  }

  #part(text: string): number {
    if (!this.#partNumbers.has(text)) this.#partNumbers.set(text, this.#parts.push(text) - 1);
    return this.#partNumbers.get(text) as number;
  }

  /** Writes the known ones of these terms into `#spelt`, and returns where they end. */
  #append(from: number, names: readonly string[] = []): number {
    this.#spelt = withRoom(this.#spelt, from + names.length);
    let end = from;
    for (const name of names) {
      const term = this.#term(name);
      if (term >= 0) this.#spelt[end++] = term;
    }
    return end;
  }

  #spell(number: number): number {
    const word = bare(this.#words[number]);
    const spelling = this.#hidden?.has(word) ? undefined : this.#spelling;
    const place = this.#speltSize;
    const end = this.#append(place + HEADER, spelling?.terms(word));
    this.#speltSize = this.#append(end, spelling?.inTitle?.(word));
    const text = spelling?.inPair?.(word);
    const isPart = text !== undefined && (this.#learns || this.#partNumbers.has(text));
    this.#spelt[place] = isPart ? this.#part(text) : -1;
    this.#spelt[place + 1] = end;
    this.#spelt[place + 2] = this.#speltSize;
    this.#places[number] = place;
    return place;
  }

  #pair(first: number, second: number): number {
    const known = this.#pairs.get(first, second);
    if (known >= 0 || !this.#learns) return known;
    const term = this.#term(`${this.#parts[first]} ${this.#parts[second]}`);
    this.#pairs.add(first, second, term);
    return term;
  }

  count(tokens: Int32Array): TermCounts {
    const found = this.#found;
    for (let i = 0; i < found.size; i++) found.counts[found.terms[i]] = 0;
    let size = 0;
    let inTitle = 1;
    let previous = -1;
    for (let at = 0; at < tokens.length; at++) {
      const place = this.#places[tokens[at]] || this.#spell(tokens[at]);
      const spelt = this.#spelt;
      const pair = previous >= 0 && spelt[place] >= 0 ? this.#pair(previous, spelt[place]) : -1;
      const { terms, counts } = found;
      if (tokens[at] === TITLE_END) inTitle = 0;
      for (let i = place + HEADER, end = spelt[place + 1 + inTitle]; i < end; i++) {
        if (counts[spelt[i]]++ === 0) terms[size++] = spelt[i];
      }
      if (pair >= 0 && counts[pair]++ === 0) terms[size++] = pair;
      previous = spelt[place];
    }
    found.size = size;
    return found;
  }

  /** Each occurrence in order, for a spelling with neither pairs nor titles. */
  sequence(tokens: Int32Array): Int32Array {
    const terms: number[] = [];
    for (const token of tokens) {
      const place = this.#places[token] || this.#spell(token);
      for (let i = place + HEADER; i < this.#spelt[place + 1]; i++) terms.push(this.#spelt[i]);
    }
    return new Int32Array(terms);
  }
}
