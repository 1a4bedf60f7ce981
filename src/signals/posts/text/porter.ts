// The stemmer of Porter (1980), as published, without the later changes of his own programs.

type Rules = readonly (readonly [suffix: string, replacement: string])[];

/** Longest suffix first, as only the longest that fits is tried. */
function rules(text: string): Rules {
  const pairs = text.split(/\s+/).map((rule) => rule.split('>'));
  return pairs
    .map(([suffix, replacement = '']) => [suffix, replacement] as const)
    .sort((a, b) => b[0].length - a[0].length);
}

const PLURALS = rules('sses>ss ies>i ss>ss s');
const DOUBLE_SUFFIXES =
  rules(`ational>ate tional>tion enci>ence anci>ance izer>ize abli>able alli>al entli>ent
  eli>e ousli>ous ization>ize ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al
  iviti>ive biliti>ble`);
const DERIVATIONS = rules('icate>ic ative alize>al iciti>ic ical>ic ful ness');
const ENDINGS = rules('al ance ence er ic able ible ant ement ment ent ion ou ism ate iti ous ive ize');

/** `v` for each vowel and `c` for each consonant. A y after a consonant is a vowel. */
function shapeOf(word: string): string {
  let shape = '';
  for (const letter of word)
    shape += 'aeiou'.includes(letter) || (letter === 'y' && shape.endsWith('c')) ? 'v' : 'c';
  return shape;
}

function measure(base: string): number {
  return shapeOf(base).split('vc').length - 1;
}

function hasVowel(base: string): boolean {
  return shapeOf(base).includes('v');
}

function isShort(base: string): boolean {
  return measure(base) === 1 && shapeOf(base).endsWith('cvc') && !/[wxy]$/.test(base);
}

function replaced(word: string, table: Rules, allows: (base: string, suffix: string) => boolean): string {
  const rule = table.find(([suffix]) => word.endsWith(suffix));
  if (!rule) return word;
  const base = word.slice(0, -rule[0].length);
  return allows(base, rule[0]) ? base + rule[1] : word;
}

function withoutTense(word: string): string {
  if (word.endsWith('eed')) return measure(word.slice(0, -3)) > 0 ? word.slice(0, -1) : word;
  const base = word.replace(/(ed|ing)$/, '');
  if (base === word || !hasVowel(base)) return word;
  if (/([bdfgmnprt])\1$/.test(base)) return base.slice(0, -1);
  return /(at|bl|iz)$/.test(base) || isShort(base) ? `${base}e` : base;
}

/** `word` is in lower case. */
export function stem(word: string): string {
  let rest = withoutTense(replaced(word, PLURALS, () => true));
  if (rest.endsWith('y') && hasVowel(rest.slice(0, -1))) rest = `${rest.slice(0, -1)}i`;
  for (const table of [DOUBLE_SUFFIXES, DERIVATIONS])
    rest = replaced(rest, table, (base) => measure(base) > 0);
  rest = replaced(
    rest,
    ENDINGS,
    (base, suffix) => measure(base) > 1 && (suffix !== 'ion' || /[st]$/.test(base)),
  );
  const base = rest.slice(0, -1);
  if (rest.endsWith('e') && measure(base) > 0 && !isShort(base)) rest = base;
  return rest.endsWith('ll') && measure(rest) > 1 ? rest.slice(0, -1) : rest;
}
