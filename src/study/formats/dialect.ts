// How a delimited file is written, going by its first rows.
import Papa from 'papaparse';
import { type DecimalMark, decimalMarkOf } from '../cells.ts';
import { findHeader, type HeaderScore } from './source.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLE_ROWS = 500;
const BARE_TIME = /(^| )\d{4}-\d\d-\d\d \d\d:\d\d[\d:.]*( |$)/m;

export interface Dialect {
  delimiter: string;
  newline: '\n' | '\r';
  /** What stands before a quote inside a quoted cell. */
  escapeChar: string;
  /** R's write.table puts spaces between cells, and no quotes around the space in a time. */
  splitsTimes: boolean;
}

export interface Layout {
  dialect: Dialect;
  header: string[];
  headerRow: number;
  decimal: DecimalMark | undefined;
}

export function withWholeTimes(cells: string[]): string[] {
  for (let at = cells.length - 1; at > 0; at--)
    if (/^\d\d:\d\d/.test(cells[at]) && /^\d{4}-\d\d-\d\d$/.test(cells[at - 1]))
      cells.splice(at - 1, 2, `${cells[at - 1]} ${cells[at]}`);
  return cells;
}

function decimalMarkIn(rows: string[][], delimiter: string): DecimalMark | undefined {
  const cells = rows.flat().filter((cell) => cell.length < 40 && /[.,]/.test(cell));
  const marks = cells.map((cell) => decimalMarkOf(cell.trim()));
  const [points, commas] = ['.', ','].map((mark) => marks.filter((m) => m === mark).length);
  if (points + commas > 0) return points >= commas ? '.' : ',';
  // Semicolons are what a spreadsheet falls back on when commas mark decimals.
  return delimiter === ';' && cells.some((cell) => /^\s*-?\d+,\d+\s*$/.test(cell)) ? ',' : undefined;
}

/** R's write.table numbers the rows, and leaves that column out of the header. */
function hasRowNames(header: string[], rows: string[][]): boolean {
  const longer = rows.filter((cells) => cells.length === header.length + 1 && /^\d+(\.\d+)?$/.test(cells[0]));
  const others = rows.filter((cells) => cells.length > 1 && cells[0] !== header[0]).length - longer.length;
  // The sample may end in the middle of a row.
  const isWhole = others === 0 || (others === 1 && longer.length > 5);
  return (
    isWhole &&
    new Set(longer.map(([name]) => name)).size > longer.length / 2 &&
    longer.some((cells) => cells[header.length].trim())
  );
}

export function layoutOf(head: string, score: HeaderScore): Layout {
  const newline: Dialect['newline'] = head.includes('\r') && !head.includes('\n') ? '\r' : '\n';
  const tried = (delimiter: string, escapeChar = '"') => {
    const { data, errors } = Papa.parse<string[]>(head, {
      delimiter,
      newline,
      escapeChar,
      preview: SAMPLE_ROWS,
    });
    const faults = errors.filter(({ code }) => code === 'InvalidQuotes').length;
    return { delimiter, escapeChar, data, faults, ...findHeader(data, score) };
  };
  let [best] = DELIMITERS.filter((mark, index) => index === 0 || head.includes(mark))
    .map((mark) => tried(mark))
    .sort((a, b) => b.score - a.score || b.data[b.index]?.length - a.data[a.index]?.length);
  if (best.score < 2) {
    const spaced = tried(' ');
    if (spaced.score >= 2 || /^"[^"]*" "/.test(head)) best = spaced;
  }
  if (best.faults > 0 && head.includes('\\"')) {
    const escaped = tried(best.delimiter, '\\');
    if (escaped.faults < best.faults) best = escaped;
  }
  const { delimiter, escapeChar, data, index } = best;
  const splitsTimes = delimiter === ' ' && BARE_TIME.test(head);
  const [header = [], ...rows] = (splitsTimes ? data.map(withWholeTimes) : data).slice(Math.max(index, 0));
  return {
    dialect: { delimiter, newline, escapeChar, splitsTimes },
    header: hasRowNames(header, rows) ? ['', ...header] : header,
    headerRow: Math.max(index, 0) + 1,
    decimal: decimalMarkIn(rows, delimiter),
  };
}
