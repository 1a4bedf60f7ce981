import { CUES, type Cue, DAYS_IN, type Lexicon, UNITS } from './lexicon.ts';
import { type Numeral, numeralOf } from './numerals.ts';
import { bare, byWord, Dictionary } from './tokens.ts';

/** Tokens `start` to `end` of a post. */
interface Stretch {
  start: number;
  end: number;
}

export interface CueMark extends Stretch {
  kind: Cue;
}

export interface Span extends Stretch {
  kind: 'span';
  days: number;
  /** The length of its smallest unit, in days. */
  unit: number;
  /** "5 days", "fifth day", "a day", "day 5", "DOF 5" or "yesterday". */
  form: Numeral['form'] | 'numbered' | 'counter' | 'ago';
}

export type Mark = CueMark | Span;

interface Word {
  text: string;
  numeral: Numeral | undefined;
  /** Days, if it is a unit. */
  unit: number | undefined;
  isCounter: boolean;
  maySpan: boolean;
  /** The phrases that start with it, longest first. */
  phrases: { kind: Cue; rest: string[] }[];
}

const BETWEEN_NUMBER_AND_UNIT = new Set([
  '-',
  '+',
  'of',
  'ish',
  'whole',
  'full',
  'long',
  'straight',
  'solid',
  'entire',
]);
const ORDINAL_ENDINGS = new Set(['st', 'nd', 'rd', 'th']);
const AGO = new Map([
  ['yesterday', 1],
  ['last night', 1],
  ['last week', DAYS_IN.week],
  ['last month', DAYS_IN.month],
]);
const OTHER_STARTS = new Set(['half', 'last', 'yesterday']);
const NO_WORD: Word = {
  text: '',
  numeral: undefined,
  unit: undefined,
  isCounter: false,
  maySpan: false,
  phrases: [],
};

/** Finds a lexicon's phrases, and spans of time, in tokenised posts. */
export class Marker {
  readonly word: (number: number) => Word;
  /** 1 for each word known to start no mark, which most are. It is far quicker to read than `word`. */
  readonly #isPlain: Uint8Array;
  #tokens: ArrayLike<number> = [];

  constructor(words: readonly string[], lexicon: Lexicon) {
    this.#isPlain = new Uint8Array(words.length);
    const own = new Dictionary();
    const split = (phrase: string): string[] =>
      own
        .tokenise('', phrase.replace(/\s+/g, ' '))
        .slice(1)
        .map((token) => bare(own.words[token]));
    const phrases = new Map<string, Word['phrases']>();
    const all = CUES.flatMap((kind) => lexicon[kind].map((phrase) => ({ kind, parts: split(phrase) })));
    for (const { kind, parts } of all.sort((a, b) => b.parts.length - a.parts.length))
      phrases.set(parts[0], [...(phrases.get(parts[0]) ?? []), { kind, rest: parts.slice(1) }]);
    const units = new Map(
      UNITS.flatMap((unit) => lexicon[unit].map((name) => [split(name).join(' '), DAYS_IN[unit]])),
    );
    const counters = new Set(lexicon.day_counters.map((name) => split(name).join(' ')));
    this.word = byWord(words, (word) => {
      const text = bare(word);
      const [numeral, unit, isCounter] = [numeralOf(text), units.get(text), counters.has(text)];
      const maySpan = Boolean(numeral || unit) || isCounter || OTHER_STARTS.has(text);
      return { text, numeral, unit, isCounter, maySpan, phrases: phrases.get(text) ?? [] };
    });
  }

  #at(place: number): Word {
    return place < this.#tokens.length ? this.word(this.#tokens[place]) : NO_WORD;
  }

  /** Joins "twenty one", "a hundred", "a couple" and "5 th". */
  #numberAt(start: number): (Numeral & { end: number }) | undefined {
    const first = this.#at(start).numeral;
    if (!first) return undefined;
    let numeral: Numeral = first;
    for (let end = start + 1; ; end++) {
      const { value, form } = numeral;
      const inWords = !/^\d/.test(this.#at(start).text);
      const joins = inWords && value >= 20 && this.#at(end).text === (value % 100 === 0 ? 'and' : '-');
      const { numeral: next, text } = this.#at(joins ? end + 1 : end);
      if (ORDINAL_ENDINGS.has(text)) return { value, form: 'ordinal', end: end + 1 };
      if (!next || !inWords || next.form === 'article' || form === 'ordinal') return { value, form, end };
      if ((text === 'hundred' && value < 10) || (text === 'couple' && form === 'article'))
        numeral = { value: value * next.value, form: 'count' };
      else if (value >= 20 && value % 10 === 0 && next.value < (value % 100 === 0 ? 100 : 10))
        numeral = { value: value + next.value, form: next.form };
      else return { value, form, end };
      if (joins) end++;
    }
  }

  #halfAt(place: number): boolean {
    return (
      this.#at(place).text === 'and' &&
      this.#at(place + 1).text === 'a' &&
      this.#at(place + 2).text === 'half'
    );
  }

  /** "1/2" or "3 1/2". */
  #fractionAt(start: number): (Numeral & { end: number }) | undefined {
    const at = this.#at(start + 1).text === '/' ? start : start + 1;
    if (this.#at(at).text !== '1' || this.#at(at + 1).text !== '/' || this.#at(at + 2).text !== '2')
      return undefined;
    return {
      value: (at > start ? (this.#at(start).numeral?.value ?? 0) : 0) + 0.5,
      form: 'count',
      end: at + 3,
    };
  }

  #countedSpanAt(start: number): Span | undefined {
    const isHalf = this.#at(start).text === 'half';
    const number = this.#fractionAt(start) ?? this.#numberAt(isHalf ? start + 1 : start);
    if (!number) return undefined;
    let { value, end } = number;
    if (this.#halfAt(end)) [value, end] = [value + 0.5, end + 3];
    if (BETWEEN_NUMBER_AND_UNIT.has(this.#at(end).text)) end++;
    const { isCounter, unit = isCounter ? 1 : 0 } = this.#at(end++);
    if (unit === 0) return undefined;
    if (this.#halfAt(end)) [value, end] = [value + 0.5, end + 3];
    const form = isCounter ? 'counter' : isHalf || value % 1 > 0 ? 'count' : number.form;
    return { kind: 'span', start, end, days: (isHalf ? 0.5 : value) * unit, unit, form };
  }

  #numberedSpanAt(start: number): Span | undefined {
    const { text, isCounter, unit = isCounter ? 1 : 0 } = this.#at(start);
    if (unit === 0 || (!isCounter && (text.endsWith('s') || text.length < 2))) return undefined;
    const from = ['#', ':', '-', 'number'].includes(this.#at(start + 1).text) ? start + 2 : start + 1;
    const number = this.#numberAt(from);
    if (number?.form !== 'count' || this.#countedSpanAt(from)) return undefined;
    const form = isCounter ? 'counter' : 'numbered';
    return { kind: 'span', start, end: number.end, days: number.value * unit, unit, form };
  }

  /** "1 year, 2 months and 3 days" is one span. */
  #spanAt(start: number): Span | undefined {
    let span = this.#countedSpanAt(start);
    while (span) {
      const skipped = this.#at(span.end).text === ',' ? span.end + 1 : span.end;
      const more = this.#countedSpanAt(['and', '&'].includes(this.#at(skipped).text) ? skipped + 1 : skipped);
      if (!more || more.unit >= span.unit || more.form === 'ordinal' || span.form === 'ordinal') return span;
      span = { ...more, start, days: span.days + more.days, form: 'count' };
    }
    return this.#numberedSpanAt(start) ?? this.#agoAt(start);
  }

  #agoAt(start: number): Span | undefined {
    const { text } = this.#at(start);
    const days = AGO.get(text === 'last' ? `last ${this.#at(start + 1).text}` : text);
    const end = start + (text === 'last' ? 2 : 1);
    return days === undefined ? undefined : { kind: 'span', start, end, days, unit: days, form: 'ago' };
  }

  #cueAt(start: number): CueMark | undefined {
    for (const { kind, rest } of this.#at(start).phrases) {
      const end = this.#endOf(rest, start + 1);
      if (end >= 0) return { kind, start, end };
    }
    return undefined;
  }

  /** Where these words end if they stand at `start`, hyphenated or not. Else −1. */
  #endOf(parts: readonly string[], start: number): number {
    let end = start;
    for (const part of parts) {
      if (part !== '-' && this.#at(end).text === '-') end++;
      if (this.#at(end++).text !== part) return -1;
    }
    return end;
  }

  /** In order, and never overlapping. */
  marks(tokens: ArrayLike<number>): Mark[] {
    this.#tokens = tokens;
    const marks: Mark[] = [];
    for (let place = 0; place < tokens.length; ) {
      if (this.#isPlain[tokens[place]]) {
        place++;
        continue;
      }
      const { maySpan, phrases } = this.word(tokens[place]);
      this.#isPlain[tokens[place]] = Number(!maySpan && phrases.length === 0);
      const mark = (maySpan && this.#spanAt(place)) || (phrases.length > 0 && this.#cueAt(place));
      if (mark) marks.push(mark);
      place = mark ? mark.end : place + 1;
    }
    return marks;
  }
}
