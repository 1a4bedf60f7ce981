import { quote, UnlitError } from '../../core/errors.ts';
import { memoised } from '../../core/memo.ts';
import { type DecimalMark, isMissing, isYesOrNoWord, parseNumber, parseYesNo } from '../../study/cells.ts';
import type { Cell } from './points.ts';

const NUMERIC = /^[-+−]?[\d.,][\d.,\s'’]*(e[-+]?\d+)?$/i;

/** A number, or yes or no as 1 or 0. NaN where it is missing. */
export function parseValue(text: string, column: string, mark: DecimalMark | undefined): number {
  const value =
    text >= 'A' && isYesOrNoWord(text) ? parseYesNo(text, column) : parseNumber(text, column, mark);
  if (Math.abs(value) > 1e100)
    throw new UnlitError(
      'bad-input',
      `${quote(text)} in column ${column} is too large.`,
      'Correct it, or leave the cell empty.',
    );
  return value;
}

/** A column is numbers if most of its values are, so that a slip of the keys is an error and not a category. */
function isCategorical(texts: readonly string[]): boolean {
  const words = texts.filter((text) => !NUMERIC.test(text) && !isMissing(text));
  if (words.every(isYesOrNoWord)) return false;
  return words.length >= texts.filter((text) => NUMERIC.test(text) && !isMissing(text)).length;
}

/** "None" is missing among numbers, but a category among others. Case does not tell categories apart. */
export function categoryOf(text: string): string | undefined {
  return isMissing(text) && !/^none$/i.test(text) ? undefined : text.normalize().toLowerCase();
}

export function parseCovariate(
  texts: readonly string[],
  column: string,
  mark: DecimalMark | undefined,
  placed: (error: UnlitError, index: number) => UnlitError,
): Cell[] {
  const cells: Cell[] = [];
  try {
    for (const text of texts) {
      const value = parseValue(text, column, mark);
      cells.push(Number.isNaN(value) ? undefined : value);
    }
    return cells;
  } catch (error) {
    if (!isCategorical(texts)) throw placed(error as UnlitError, cells.length);
    return texts.map(memoised(categoryOf, 1000));
  }
}
