import { quote, UnlitError } from '../core/errors.ts';
import { anyOf } from '../core/text.ts';

export type DecimalMark = '.' | ',';

/** What R, pandas, SPSS, databases and spreadsheets write for a missing value. */
const MISSING = new Set(['', 'na', 'n/a', 'nan', 'null', 'none', '#n/a', '#null!', '.', '-']);
const PLAIN = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const COULD_BE_THOUSANDS = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;
const GROUPED = {
  '.': /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/,
  ',': /^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$/,
};

export function isMissing(text: string): boolean {
  return text.length <= 6 && MISSING.has(text.toLowerCase());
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
  if (COULD_BE_THOUSANDS.test(text)) return undefined;
  if (GROUPED['.'].test(text) || /^[-+]?\d*\.\d+(e[-+]?\d+)?$/i.test(text)) return '.';
  return /^[-+]?[\d.]*,\d+(e[-+]?\d+)?$/i.test(text) ? ',' : undefined;
}

/** NaN for a missing value. `mark` is the table's decimal mark, where it is known. */
export function parseNumber(text: string, column: string, mark?: DecimalMark): number {
  if (mark !== ',' && PLAIN.test(text)) return Number(text);
  if (isMissing(text)) return Number.NaN;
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

/** 1 or 0, if the text says either. */
export function yesOrNo(text: string): number | undefined {
  if (/^(y|yes|t|true|1([.,]0+)?(e\+?0+)?)$/i.test(text)) return 1;
  return /^(n|no|f|false|0([.,]0+)?(e\+?0+)?)$/i.test(text) ? 0 : undefined;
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
  const choice = choices.find((word) => word === text.toLowerCase());
  if (choice) return choice;
  throw new UnlitError('bad-input', `${quote(text)} is not a known ${column}.`, `Use ${anyOf(choices)}.`);
}
