// Reads from English text how long its author has been abstinent. The words on either side of each span
// of time are rewritten with a symbol for each kind of phrase, so that one set of rules serves any lexicon.
import { type Cue, DAYS_IN } from './lexicon.ts';
import type { Mark, Marker, Span } from './marks.ts';
import { TITLE_END } from './tokens.ts';

export interface Abstinence {
  days: number;
  /** The smallest unit in which it was given, in days. */
  unit: number;
  /** 3 where the post says what the time is, 2 for a turn of phrase such as "5 days in", 1 for "Day 5" alone. */
  certainty: 1 | 2 | 3;
}

const SYMBOLS: Partial<Record<Cue | 'span', string>> = {
  first_person: 'I',
  other_people: 'THEY',
  praise: 'PRAISE',
  using: 'USE',
  stopping: 'QUIT',
  abstinent: 'FREE',
  relapse: 'SLIP',
  preparing: 'PLAN',
  span: 'SPAN',
};
const SENTENCE_ENDS = new Set(['.', '!', '?', '\n', '…', ';', '\u2029']);
const REACH = { before: 14, after: 9 };
/** Nobody has been abstinent for longer. */
const MOST_DAYS = 80 * 365;

const CONTRACTIONS = new Map(Object.entries({ im: 'I am', ive: 'I have', id: 'I had', ill: 'I will' }));

const FILLER = '(?:(?:a|an|any|the|one|single|I|had|used|touched|having|all|of|from|been|even) )*';
const USING = `${FILLER}USE (?:(?:and |or |/ |& )?${FILLER}USE )*`;
const NOT_USING = new RegExp(
  `\\b(?:without|no|not|havent|hasnt|(?<!on and )off|non|zero|free|away) (?:- )?${USING}|USE (?:(?:and |or |/ |& )?USE )*(?:- )?free `,
  'g',
);
const STOPPING = new RegExp(`\\b(?:QUIT ${USING}|(?:last|final) USE |last had ${USING}|last SLIP )`, 'g');
const ROUGHLY =
  /(?:\b(?:about|around|almost|nearly|over|well|just|under|roughly|approximately|like|now|exactly|officially|already|only|more than|less than|close to|finally|currently|a little|a bit) |~ )+$/;

/** Each says why a span is not the author's present abstinence. `§` is the span. */
const EXCLUSIONS = [
  // Someone else's, by the last person named.
  /\bTHEY (?:(?!I |, )\S+ )*§|\bPRAISE (?:(?!I )\S+ )*§/,
  /(?:^| )(?!(?:it|today|tomorrow|tonight|this|that|here|\w+day|FREE|count) )\p{L}+ (?:is|has|has been) (?:FREE for )?§/u,
  // Time that is about something else.
  /§ (?:FREE (?:from|off) (?!I |the |th[ei]\w+ |it )|since (?!.*\b(?:USE|QUIT|FREE|last)\b))|\d m §/,
  /^after § FREE (?!.*\bI )|\b(?:barely|hardly|can|could) go §/,
  /§ (?:FREE |, )*(?:for THEY|PRAISE)/,
  // An age, a rate or a saying.
  /§ (?:- )?(?:old|of age|at a time|younger|older|per|SPAN)\b|\b(?:every|per|each|other|age|aged|times) §/,
  // Time spent using.
  /§ (?:(?:-|of|long|as|a|being|heavy|heavily|daily|chain|I|plus) )*USE (?!FREE)/,
  /\bUSE (?:(?!QUIT|FREE)\S+ ){0,8}(?:for|since|past|last) §(?! FREE| QUIT| ago (?:, )?(?:I )?QUIT)/,
  // An attempt that is over.
  /(?<!almost |nearly |never |not |havent |no )\bSLIP (?:(?!QUIT|FREE|now|today|back|again)\S+ )*§/,
  /§ (?:(?!almost|nearly|never|not|havent|no|since|after|without)\S+ ){0,5}(?:SLIP|and then)/,
  /\b(?:once|longest|record|lasted|used to|previous|previously|(?:last|first|one) time|in the past|had been|had QUIT|had managed|on and off)\b(?:(?! (?:but|now|today|this) ).)*§/,
  /\b(?:was|were|went|stayed) (?:FREE |on |for |at )*§(?! ago| since| today)|\bafter (?:being )?FREE for §/,
  /(?<!(?:been|have|am) (?:\w+ly )?)\bQUIT (?:FREE )?for §(?! now| today| so far| !)/,
  /§ (?:FREE )?(?:last (?:year|time|summer|winter)|in \d{4}|once|back then)\b/,
  // One that has not begun.
  /§ (?:until|till|to go|left)\b/,
  /\b(?:PLAN|hope|hoping|goal|if|wish|until|till|next|within|takes?|want|wanna|going to|gonna|try to|never|cant|dream|dreamt)\b(?: (?!believe|thought)\S+){0,5} §/,
];

const EVIDENCE: [Abstinence['certainty'], RegExp][] = [
  [3, /§ (?:(?:-|of|as|a|being|completely|totally|now|today|in|into|on|and|,|I|have|been|am) )*FREE/],
  [3, /FREE (?:(?:for|in|since|now|as of|today|of|the|past|last|on|going|-|:|,) )*§(?! ago| later)/],
  [
    3,
    /FREE (?:since )§|QUIT (?:(?:again|for good|FREE|QUIT|it|them|was|is|\w+ly|some|maybe|a|,|-) )*§ (?:ago|back)\b/,
  ],
  [3, /§ (?:ago|today) (?:(?:today|,|that|when|was|I|finally|decided to|had|USE) )*QUIT/],
  [
    3,
    /§ (?:today |now )?(?:since|after|into|in to|post|of|from) (?:(?:I|the|have|had|USE|first|last) )*QUIT/,
  ],
  [3, /§ (?:today |now )?since (?:(?:I|have|had|a|last|touched) )*USE/],
  [3, /\bQUIT (?:FREE )?(?:for|since) §|(?:been|am) (?:QUIT §|§ QUIT)|^§ QUIT/],
  [
    2,
    /(?:^|(?:[^\p{L} ]|\b(?:I|am|been|its|is|at|on|and|but|so|the|hit|reached|to)) )§ (?:(?:in|off|down)(?= (?:$|[^\p{L}]|(?:and|but|now|so|today|I|them|it|with)\b))|today|tomorrow|strong|done|completed?|mark|club|and counting|so far|milestone|anniversary|update|check|free|without|w \/ o|no)\b/u,
  ],
  [
    2,
    /\b(?:I am (?:\w+ly |now |just )?(?:on|at|into)|(?:today|tomorrow) (?:is|marks|makes|will be)|its I|made it(?: to| through| past)?|got (?:past|through)|coming up on|approaching|hit|reached|cleared|completed|finished|celebrating|(?:its|it has|has) been)(?: I| the)?(?: first)? §/,
  ],
];

function symbolic(
  marker: Marker,
  tokens: ArrayLike<number>,
  marks: readonly Mark[],
  index: number,
  step: 1 | -1,
): string {
  const parts: string[] = [];
  let next = index + step;
  let place = step > 0 ? marks[index].end : marks[index].start - 1;
  while (place >= 0 && place < tokens.length && parts.length < (step > 0 ? REACH.after : REACH.before)) {
    const mark = marks[next];
    const { text } = marker.word(tokens[place]);
    if (mark && place === (step > 0 ? mark.start : mark.end - 1)) {
      parts.push(`${CONTRACTIONS.get(text) ?? SYMBOLS[mark.kind] ?? text} `);
      place = step > 0 ? mark.end : mark.start - 1;
      next += step;
    } else if (SENTENCE_ENDS.has(text)) break;
    else {
      parts.push(`${text} `);
      place += step;
    }
  }
  return (step > 0 ? parts : parts.reverse()).join('').replace(NOT_USING, 'FREE ').replace(STOPPING, 'QUIT ');
}

interface Position {
  isTitle: boolean;
  /** Whether the text opens with it. */
  isFirst: boolean;
}

/** In a community that counts days, a span may say it all: at the head of a post, or as a sentence of its own. */
function standsAlone(
  { form, days }: Span,
  before: string,
  after: string,
  { isTitle, isFirst }: Position,
): boolean {
  if (form === 'ago' || /^(?:ago|later|back|from)\b/.test(after)) return false;
  // Many years are more often those of smoking.
  if (days > 2 * DAYS_IN.year && /^\p{L}/u.test(after)) return false;
  const leads = /^(?:(?:[^\p{L} ]+|on|at|its|it|is|so|ok|and|another|starting|I|am) )*$/u.test(before);
  const stops = /^(?:$|[^\p{L}]|(?:and|but|now|here|again|for I|guys|baby|I) )/u.test(after);
  if (/^(?:is|was|to)\b/.test(after)) return false;
  if (isTitle) return leads || (form === 'numbered' && after === '');
  return leads && (after === '' || (stops && (isFirst || form === 'numbered')));
}

function certaintyOf(span: Span, before: string, after: string, position: Position): number {
  const context = `${before}§ ${after}`;
  const evident = EVIDENCE.find(([, pattern]) => pattern.test(context))?.[0];
  const certainty =
    span.form === 'counter' ? 3 : (evident ?? Number(standsAlone(span, before, after, position)));
  if (span.form === 'numbered' && after.startsWith('again')) return 2;
  // "Quit after 20 years", "since day 1" and "20 a day".
  if (certainty < 3 && (/\b(?:after|since) $/.test(before) || span.form === 'ago')) return 0;
  // "Day 5 of the tablets".
  if (certainty < 3 && /^of (?!I |no |being |this |new )/.test(after)) return 0;
  if (span.form === 'article' && /(?:\d|USE) $/.test(before)) return 0;
  return certainty > 0 && EXCLUSIONS.some((pattern) => pattern.test(context)) ? 0 : certainty;
}

/** The title's span, or else the most certain one, and of those the first. */
export function abstinenceOf(
  marker: Marker,
  tokens: Int32Array,
  marks: readonly Mark[],
): Abstinence | undefined {
  const titleEnd = tokens.indexOf(TITLE_END);
  const has = (cue: Cue): boolean => marks.some(({ kind }) => kind === cue);
  if (has('praise') && !has('first_person')) return undefined;
  let best: Abstinence | undefined;
  for (const [index, span] of marks.entries()) {
    if (best?.certainty === 3 || (best && span.start > titleEnd && marks[index - 1].start < titleEnd)) break;
    if (span.kind !== 'span' || !(span.days <= MOST_DAYS)) continue;
    const before = symbolic(marker, tokens, marks, index, -1).replace(ROUGHLY, '');
    const after = (span.form === 'ago' ? 'ago ' : '') + symbolic(marker, tokens, marks, index, 1);
    const certainty = certaintyOf(span, before, after, {
      isTitle: span.start < titleEnd,
      isFirst: span.start < titleEnd + 4,
    });
    // "Week 1 starts today" is its first day.
    const begins =
      span.unit > 1 && (/^(?:FREE )?(?:starts|begins)/.test(after) || before.endsWith('starting '));
    if (certainty > (best?.certainty ?? 0))
      best = {
        days: begins ? span.days - span.unit + 1 : span.days,
        unit: span.unit,
        certainty: certainty as Abstinence['certainty'],
      };
  }
  return best;
}

/** Whether the author says that they have just relapsed, as against once, nearly or in a dream. */
export function admitsRelapse(marker: Marker, tokens: Int32Array, marks: readonly Mark[]): boolean {
  return marks.some(({ kind }, index) => {
    if (kind !== 'relapse') return false;
    const [before, after] = ([-1, 1] as const).map((step) => symbolic(marker, tokens, marks, index, step));
    const isOwn = /(?:^|\bI )(?:(?:have|am|just|sadly|then) )*$/.test(before);
    return (
      isOwn && !/\b(?:dream\w*|if|when|times?|twice|before|past|always|years?|is)\b/.test(before + after)
    );
  });
}
