import { quote, UnlitError } from '../core/errors.ts';
import { anyOf } from '../core/text.ts';

export type DecimalMark = '.' | ',';

/** What R, pandas, SPSS, databases and spreadsheets write for a missing value. */
const MISSING = new Set(['', 'na', 'n/a', 'nan', 'null', 'none', '#n/a', '#null!', '.', '-']);
const PLAIN = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
/** With REDCap's checkboxes, and Excel's TRUE and FALSE in German, French, Spanish, Italian, Portuguese and Dutch. */
const YES = /^(y|yes|t|true|checked|wahr|vrai|verdadero|vero|verdadeiro|waar)$/i;
const NO = /^(n|no|f|false|unchecked|falsch|faux|falso|onwaar)$/i;
export const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const COULD_BE_THOUSANDS = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;
const GROUPED = {
  '.': /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/,
  ',': /^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$/,
};

export function isMissing(text: string): boolean {
  // Most cells end in a digit, and none of these does.
  const last = text === '' ? 0 : text.charCodeAt(text.length - 1);
  return text.length <= 6 && !(last >= 48 && last <= 57) && MISSING.has(text.toLowerCase());
}

/** "Quit Date", "quit-date" and "quit.date" all name the column `quit_date`. */
export function columnName(header: string): string {
  return header
    .trim()
    .toLowerCase()
    .replace(/[\s.-]+/g, '_');
}

/** The decimal mark that a cell proves. 1,234 proves none. */
export function decimalMarkOf(text: string): DecimalMark | undefined {
  if (/\d\s?%$/.test(text)) return decimalMarkOf(text.slice(0, -1).trim());
  if (COULD_BE_THOUSANDS.test(text)) return undefined;
  if (GROUPED['.'].test(text) || /^[-+]?\d*\.\d+(e[-+]?\d+)?$/i.test(text)) return '.';
  return /^[-+]?[\d.]*,\d+(e[-+]?\d+)?$/i.test(text) ? ',' : undefined;
}

/** Most cells, four times as fast as `Number` and as exact: both parts of the quotient are. NaN for any other. */
function shortDecimal(text: string, mark: DecimalMark): number {
  const start = Number(text[0] === '-');
  if (text.length > 15 || text.length === start) return Number.NaN;
  let [digits, decimals] = [0, 0];
  for (let at = start; at < text.length; at++) {
    const digit = text.charCodeAt(at) - 48;
    if (digit >= 0 && digit <= 9) digits = 10 * digits + digit;
    else if (text[at] === mark && decimals === 0 && at + 1 < text.length) decimals = text.length - at - 1;
    else return Number.NaN;
  }
  return (start ? -digits : digits) / POWERS_OF_TEN[decimals];
}

/** Without the error of dividing: 33.3 gives what 0.333 does. */
export function fromPercent(value: number): number {
  return Number((value / 100).toPrecision(15));
}

/** NaN for a missing value. `mark` is the table's decimal mark, where it is known. */
export function parseNumber(text: string, column: string, mark?: DecimalMark): number {
  const short = shortDecimal(text, mark ?? '.');
  if (!Number.isNaN(short) || text === '') return short;
  if (mark !== ',' && PLAIN.test(text)) return Number(text);
  if (isMissing(text)) return Number.NaN;
  if (/\d\s?%$/.test(text)) return fromPercent(parseNumber(text.slice(0, -1).trim(), column, mark));
  const compact = text.replace('−', '-').replace(/(?<=\d)[\s'’](?=\d{3})/g, '');
  const decimal = mark ?? decimalMarkOf(compact);
  if (!decimal && COULD_BE_THOUSANDS.test(compact) && compact.includes(',')) {
    throw new UnlitError(
      'bad-input',
      `The comma in ${quote(text)} (column ${column}) could mark decimals or thousands.`,
      'Write numbers with a decimal point and no thousands separator.',
    );
  }
  const grouped = decimal && GROUPED[decimal].test(compact);
  const ungrouped = grouped ? compact.replaceAll(decimal === '.' ? ',' : '.', '') : compact;
  // Swapped both ways, so that a stray decimal point among decimal commas is refused.
  const plain = decimal === ',' ? ungrouped.replace(/[.,]/g, (c) => (c === ',' ? '.' : ',')) : ungrouped;
  if (PLAIN.test(plain)) return Number(plain);
  throw new UnlitError(
    'bad-input',
    `${quote(text)} in column ${column} is not a number.`,
    `Correct it${mark ? ` (this file’s decimal mark is "${mark}")` : ''}, or leave the cell empty.`,
  );
}

export function isYesOrNoWord(text: string): boolean {
  return YES.test(text) || NO.test(text);
}

/** 1 or 0, if the text says either. */
export function yesOrNo(text: string): number | undefined {
  if (/^1([.,]0+)?(e\+?0+)?$/i.test(text) || YES.test(text)) return 1;
  return /^(0([.,]0+)?|[.,]0+)(e\+?0+)?$/i.test(text) || NO.test(text) ? 0 : undefined;
}

/** 1, 0, or NaN for a missing value. */
export function parseYesNo(text: string, column: string): number {
  if (isMissing(text)) return Number.NaN;
  const answer = yesOrNo(text);
  if (answer !== undefined) return answer;
  throw new UnlitError(
    'bad-input',
    `${quote(text)} in column ${column} is neither yes nor no.`,
    'Use 1 or 0, or leave the cell empty.',
  );
}

export function parseSex(text: string): 'female' | 'male' | undefined {
  if (/^(f|female|woman)$/i.test(text)) return 'female';
  return /^(m|male|man)$/i.test(text) ? 'male' : undefined;
}

export function parseChoice<T extends string>(text: string, column: string, choices: readonly T[]): T {
  const choice = choices.find((word) => word === text || word === text.toLowerCase());
  if (choice) return choice;
  throw new UnlitError(
    'bad-input',
    `${quote(text)} is not a known ${column}.`,
    `Use ${anyOf(choices)}, or map your own values with \`unlit import table\`.`,
  );
}
