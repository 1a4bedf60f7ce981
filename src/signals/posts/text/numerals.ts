export interface Numeral {
  value: number;
  /** `article` is "a" or "an", which more often marks a rate than a count. */
  form: 'count' | 'ordinal' | 'article';
}

function counting(words: string, form: Numeral['form'], first: number, step = 1): [string, Numeral][] {
  return words.split(/\s+/).map((word, index) => [word, { value: first + step * index, form }]);
}

const WORDS = new Map([
  ...counting('a an', 'article', 1, 0),
  ...counting(
    `one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen`,
    'count',
    1,
  ),
  ...counting('twenty thirty forty fifty sixty seventy eighty ninety hundred', 'count', 20, 10),
  ...counting('couple', 'count', 2),
  ...counting(
    `first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth`,
    'ordinal',
    1,
  ),
]);

export function numeralOf(word: string): Numeral | undefined {
  if (!/^\d/.test(word)) return WORDS.get(word);
  return { value: Number(word.replace(/,(?=\d{3}$)/, '').replace(',', '.')), form: 'count' };
}
