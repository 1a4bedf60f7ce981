import Papa from 'papaparse';
import { unescapedCell } from '../../core/csv.ts';
import { UnlitError } from '../../core/errors.ts';
import { type DecimalMark, decimalMarkOf } from '../cells.ts';
import { findHeader, type HeaderScore, type RawRow, type Source } from './source.ts';
import { LONGEST_ROW, readText, rowTooLong } from './text.node.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLE_ROWS = 500;

interface Dialect {
  delimiter: string;
  newline: '\n' | '\r';
}

async function* parseRows(file: string, dialect: Dialect): AsyncGenerator<RawRow[]> {
  let rest = '';
  let row = 1;
  const parse = (more: boolean): RawRow[] => {
    const parsed: Papa.ParseResult<string[]> = new Papa.Parser(dialect).parse(rest, 0, more);
    // An error past the last whole row only means that the piece ended inside a quoted cell.
    const error = parsed.errors.find((found) => !more || (found.row ?? 0) < parsed.data.length);
    if (error) {
      const remedy = 'Close the quote, and double any quote inside a quoted cell.';
      const place = { file, row: row + (error.row ?? 0) };
      throw new UnlitError('bad-input', 'A quoted cell is not closed properly.', remedy, place);
    }
    rest = rest.slice(parsed.meta.cursor);
    return parsed.data.map((cells) => ({ row: row++, cells: cells.map(unescapedCell) }));
  };
  for await (const piece of readText(file)) {
    rest += piece;
    if (piece.includes(dialect.newline)) yield parse(true);
    if (rest.length > LONGEST_ROW) throw rowTooLong(file, row);
  }
  yield parse(false);
}

function decimalMarkIn(rows: string[][], delimiter: string): DecimalMark | undefined {
  const marks = rows.flat().map((cell) => decimalMarkOf(cell.trim()));
  const [points, commas] = ['.', ','].map((mark) => marks.filter((m) => m === mark).length);
  if (points + commas > 0) return points >= commas ? '.' : ',';
  // Semicolons are what a spreadsheet falls back on when commas mark decimals.
  const hasCommas = rows.some((cells) => cells.some((cell) => /^\s*-?\d+,\d+\s*$/.test(cell)));
  return delimiter === ';' && hasCommas ? ',' : undefined;
}

export async function openDelimited(file: string, score: HeaderScore): Promise<Source> {
  let head = '';
  for await (head of readText(file)) break;
  const newline: Dialect['newline'] = head.includes('\r') && !head.includes('\n') ? '\r' : '\n';
  const [{ delimiter, sample, index }] = DELIMITERS.map((delimiter) => {
    const sample = Papa.parse<string[]>(head, { delimiter, newline, preview: SAMPLE_ROWS }).data;
    return { delimiter, sample, ...findHeader(sample, score) };
  }).sort((a, b) => b.score - a.score || b.sample[b.index]?.length - a.sample[a.index]?.length);
  const decimal = decimalMarkIn(sample.slice(index + 1), delimiter);

  return {
    header: sample[index]?.map(unescapedCell) ?? [],
    headerRow: Math.max(index, 0) + 1,
    decimal,
    delimiter,
    async *rows() {
      for await (const rows of parseRows(file, { delimiter, newline })) {
        yield rows.filter(({ row }) => row > index + 1);
      }
    },
  };
}
