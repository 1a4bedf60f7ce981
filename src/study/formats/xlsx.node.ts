import { readFile, stat } from 'node:fs/promises';
import readWorkbook from 'read-excel-file/node';
import { UnlitError } from '../../core/errors.ts';
import { SECOND } from '../../core/time.ts';
import { findHeader, type HeaderScore, type Source } from './source.ts';
import { checkWorkbookLimits } from './workbook-limits.node.ts';

const LARGEST_BYTES = 30e6;
const BATCH_ROWS = 1000;

function cellText(value: unknown): string {
  if (!(value instanceof Date)) return String(value ?? '');
  // A spreadsheet's date is a wall time, stored as a fraction of a day that is rarely exact.
  const milliseconds = value.getTime();
  const second = Math.round(milliseconds / SECOND) * SECOND;
  const wall = new Date(Math.abs(milliseconds - second) <= 1 ? second : milliseconds);
  // A time of day alone falls on the day from which spreadsheets count.
  return wall.toISOString().replace(/^1899-12-3.T|(T00:00:00\.000)?Z$/g, '');
}

export async function open(file: string, score: HeaderScore): Promise<Source> {
  if ((await stat(file)).size > LARGEST_BYTES) {
    const problem = 'The workbook is larger than the limit of 30 MB.';
    throw new UnlitError('bad-input', problem, 'Save the table as CSV.', { file });
  }
  await checkWorkbookLimits(await readFile(file));
  const sheets = (await readWorkbook(file)).map(({ sheet, data }) => {
    const cells = data.map((row) => row.map(cellText));
    return { name: sheet, cells, ...findHeader(cells, score) };
  });
  const [{ name, cells, index, score: best }, rival] = sheets.sort((a, b) => b.score - a.score);
  if (best > 0 && rival?.score === best) {
    const problem = `The sheets ${JSON.stringify(name)} and ${JSON.stringify(rival.name)} both look like this table.`;
    throw new UnlitError('bad-input', problem, 'Put all its rows on one sheet.', { file });
  }
  return {
    header: cells[index] ?? [],
    headerRow: Math.max(index, 0) + 1,
    decimal: undefined,
    async *rows() {
      for (let from = index + 1; from < cells.length; from += BATCH_ROWS)
        yield cells.slice(from, from + BATCH_ROWS).map((row, i) => ({ row: from + i + 1, cells: row }));
    },
  };
}
