// The rows of a saved table that are no records.
import { isMissing } from './cells.ts';
import type { Columns } from './columns.ts';

const TOTAL = /^(grand |sub-?)?totals?:?$/i;
const NUMBER = /^[-+−]?[\d.,]+$/;
const IN_BRACKETS = /^[([].*[)\]]$/;

/** Why a row is left out, for the user; an empty text where there is nothing to tell, and undefined for a record. */
export type AsideTest = (cells: readonly string[], isFirst: boolean) => string | undefined;

function joined(cells: readonly string[]): string {
  return cells
    .map((cell) => cell.trim())
    .filter(Boolean)
    .join('\n');
}

/** `time` is the position of the table's time column, if it has one. */
export function asideTest(
  header: readonly string[],
  { isRedcap, instance = -1 }: Columns,
  time?: number,
): AsideTest {
  const lead = header.findIndex((name) => name.trim() !== '');
  const [heading, firstName] = [joined(header), header[lead]?.trim()];
  const isUnit = (cell: string): boolean => isMissing(cell) || IN_BRACKETS.test(cell);

  return (cells, isFirst) => {
    const when = time === undefined ? '' : (cells[time] ?? '');
    if (when >= '0' && when < ':') return undefined;
    const first = cells[lead]?.trim() ?? '';
    if (first === '' && joined(cells) === '') return '';
    // Files that were joined end to end repeat their header.
    if ((first === firstName || cells[0] === firstName) && joined(cells) === heading) return '';
    if (when === '[not completed]') return 'skipped, as the survey was not completed';
    if (isFirst && isUnit(first) && isUnit(when.trim()) && !cells.some((cell) => /^\s*\d/.test(cell)))
      return 'skipped, as units under the header';
    if (!isMissing(when.trim())) return undefined;
    if (
      TOTAL.test(first) &&
      cells.slice(lead + 1).every((cell) => NUMBER.test(cell) || isMissing(cell.trim()))
    )
      return 'skipped, as totals';
    // REDCap puts each of a person's forms in a row of its own, whatever was asked for.
    const isOtherForm = isRedcap && (time !== undefined || NUMBER.test(cells[instance] ?? ''));
    return isOtherForm ? 'skipped, as of another REDCap form' : undefined;
  };
}
