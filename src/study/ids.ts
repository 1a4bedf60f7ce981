import { quote, UnlitError } from '../core/errors.ts';

const RESPELT = /^=".*"$|^\d+[.,]0+$|^\d([.,]\d+)?e\+\d+$|[^ -~]/i;
/** From here on a spreadsheet shows, and saves, only the first six digits. */
const ROUNDED_FROM = 1e11;

function fromExponent(text: string): string {
  const value = Number(text.replace(',', '.'));
  const isRounded = value >= ROUNDED_FROM && /^\d([.,]\d{1,5})?E/.test(text);
  if (Number.isSafeInteger(value) && !isRounded) return String(value);
  throw new UnlitError(
    'bad-input',
    `The id ${quote(text)} was taken for a number and rounded, so different ids may have become one.`,
    'Go back to the original file, and open or import this column as text.',
  );
}

/** An id without what programs do to it: 1e+05 from R, 7.00 from SPSS, ="007" for Excel, split accents from macOS. */
export function plainId(text: string): string {
  if (!RESPELT.test(text)) return text;
  if (/^\d([.,]\d+)?e\+\d+$/i.test(text)) return fromExponent(text);
  return text.replace(/^="(.*)"$|^(\d+)[.,]0+$/, '$1$2').normalize();
}

/** What a spreadsheet makes of an id of digits alone. */
export function withoutZeros(id: string): string {
  return id.replace(/^0+(?=\d+$)/, '');
}

export const LOST_ZEROS = 'as when a spreadsheet has dropped the leading zeros in one table';
