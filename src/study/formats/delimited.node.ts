import Papa from 'papaparse';
import { unescapedCell } from '../../core/csv.ts';
import { UnlitError } from '../../core/errors.ts';
import { type Layout, layoutOf, withWholeTimes } from './dialect.ts';
import type { HeaderScore, RawRow, Source } from './source.ts';
import { BATCH_BYTES, LONGEST_ROW, readText, rowTooLong } from './text.node.ts';

async function* parseRows(file: string, { dialect, headerRow }: Layout): AsyncGenerator<RawRow[]> {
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
    let { data } = parsed;
    if (rest.includes("'")) data = data.map((cells) => cells.map(unescapedCell));
    if (dialect.splitsTimes) data = data.map(withWholeTimes);
    rest = rest.slice(parsed.meta.cursor);
    const above = headerRow + 1 - row;
    const rows = data.map((cells) => ({ row: row++, cells }));
    return above > 0 ? rows.slice(above) : rows;
  };
  // A row of many pieces is tried again only once it has doubled.
  let unfinished = 0;
  for await (const piece of readText(file, BATCH_BYTES)) {
    rest += piece;
    if (rest.length < 2 * unfinished && rest.length <= LONGEST_ROW) continue;
    yield parse(true);
    unfinished = rest.length;
    if (unfinished > LONGEST_ROW) throw rowTooLong(file, row);
  }
  yield parse(false);
}

export async function open(file: string, score: HeaderScore): Promise<Source> {
  let head = '';
  for await (head of readText(file)) break;
  const layout = layoutOf(head, score);
  const { dialect, header, headerRow, decimal } = layout;
  return {
    header: header.map(unescapedCell),
    headerRow,
    decimal,
    delimiter: dialect.splitsTimes ? undefined : dialect.delimiter,
    rows: () => parseRows(file, layout),
  };
}
