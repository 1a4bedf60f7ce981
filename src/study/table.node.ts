import { messageOf, quote, throwIfAborted, UnlitError } from '../core/errors.ts';
import { allOf } from '../core/text.ts';
import { columnName } from './cells.ts';
import { openDelimited } from './formats/delimited.node.ts';
import { openJsonLines } from './formats/json-lines.node.ts';
import { openParquet } from './formats/parquet.node.ts';
import type { HeaderScore, Source } from './formats/source.ts';
import { openXlsx } from './formats/xlsx.node.ts';
import { Row, type TableLayout } from './row.ts';
import type { TableSpec } from './tables.ts';
import { type DateOrder, dateOrderOf } from './times.ts';

const FORMATS: [RegExp, (file: string, score: HeaderScore) => Promise<Source>][] = [
  [/\.(csv|tsv)(\.gz)?$/i, openDelimited],
  [/\.(jsonl|ndjson)(\.gz)?$/i, openJsonLines],
  [/\.parquet$/i, openParquet],
  [/\.xlsx$/i, openXlsx],
];
const TIME_COLUMNS = ['time', 'received', 'quit_date', 'joined'];

export const FORMAT_ADVICE = 'Use .csv, .tsv or .jsonl (gzipped or not), .parquet or .xlsx.';

export interface TableOptions {
  dates?: DateOrder;
  signal?: AbortSignal;
}

export interface Table extends TableLayout {
  file: string;
  source: Source;
  /** Visits each row that holds anything, and returns their number. Errors gain file and row. */
  each(visit: (row: Row) => void): Promise<number>;
}

export function isTableFile(file: string): boolean {
  return FORMATS.some(([ending]) => ending.test(file));
}

function unreadable(file: string, error: unknown): UnlitError {
  if (error instanceof UnlitError) return error;
  const problem = `The file cannot be read (${messageOf(error).split('\n')[0]}).`;
  return new UnlitError(
    'bad-input',
    problem,
    'Check that it is whole and that its ending names its format.',
    { file },
  );
}

function findColumns(file: string, source: Source, spec: TableSpec): Map<string, number> {
  const names = source.header.map(columnName);
  const place = { file, row: source.headerRow };
  const absent = spec.required.filter((name) => !names.includes(name));
  // JSON Lines has no header, so an empty file is an empty table.
  if (absent.length > 0 && (names.length > 0 || source.headerRow)) {
    const found =
      source.header
        .slice(0, 15)
        .map((name) => quote(name.trim()))
        .join(', ') || 'no header';
    const problem = `There is no column ${allOf(absent.map(quote))} (found ${found}).`;
    throw new UnlitError(
      'bad-input',
      problem,
      `Name the columns ${allOf(spec.required)} in the header.`,
      place,
    );
  }
  const twice = [...spec.required, ...spec.optional].find(
    (name) => names.indexOf(name) !== names.lastIndexOf(name),
  );
  if (twice) {
    throw new UnlitError(
      'bad-input',
      `The column ${quote(twice)} appears twice.`,
      'Remove or rename one.',
      place,
    );
  }
  return new Map(names.map((name, index) => [name, index]));
}

/** Reads on until some date proves the order, but only if the first rows leave it open. */
async function findDateOrder(source: Source, columns: Map<string, number>): Promise<DateOrder | undefined> {
  const indices = TIME_COLUMNS.flatMap((name) => columns.get(name) ?? []);
  let open = false;
  for await (const rows of source.rows()) {
    for (const { cells } of rows) {
      for (const order of indices.map((index) => dateOrderOf(cells[index] ?? ''))) {
        if (order === 'either') open = true;
        else if (order) return order;
      }
    }
    if (!open && rows.length > 0) break;
  }
  return undefined;
}

async function visitRows(table: Table, visit: (row: Row) => void, signal?: AbortSignal): Promise<number> {
  const { file, source } = table;
  const width = source.header.length;
  let count = 0;
  for await (const rows of source.rows()) {
    throwIfAborted(signal);
    for (const { row, cells } of rows) {
      // Files that were joined end to end repeat their header.
      const isHeader = cells[0] === source.header[0] && cells.every((cell, i) => cell === source.header[i]);
      if (isHeader || cells.every((cell) => cell.trim() === '')) continue;
      try {
        if (cells.length > width && cells.slice(width).some((cell) => cell.trim() !== '')) {
          const problem = `This row has ${cells.length} cells, but the header has ${width}.`;
          throw new UnlitError(
            'bad-input',
            problem,
            'Put quotes around any cell that contains the separator.',
          );
        }
        visit(new Row(table, cells, row));
      } catch (error) {
        throw error instanceof UnlitError ? error.at({ file, row }) : error;
      }
      count++;
    }
  }
  return count;
}

export async function openTable(file: string, spec: TableSpec, options: TableOptions = {}): Promise<Table> {
  const open = FORMATS.find(([ending]) => ending.test(file))?.[1];
  if (!open) throw new UnlitError('bad-input', 'This is not a table.', FORMAT_ADVICE, { file });
  const fail = (error: unknown): never => {
    throw unreadable(file, error);
  };
  const known = [...spec.required, ...spec.optional];
  const score: HeaderScore = (cells) => cells.filter((cell) => known.includes(columnName(cell))).length;
  const source = await open(file, score).catch(fail);
  const columns = findColumns(file, source, spec);
  const table: Table = {
    file,
    source,
    columns,
    decimal: source.decimal,
    dateOrder: options.dates ?? (await findDateOrder(source, columns).catch(fail)),
    each: (visit) => visitRows(table, visit, options.signal).catch(fail),
  };
  return table;
}
