import { basename } from 'node:path';
import { messageOf, throwIfAborted, UnlitError } from '../core/errors.ts';
import { counted } from '../core/text.ts';
import { asideTest } from './asides.ts';
import { type Columns, findColumns, headerScore } from './columns.ts';
import type { HeaderScore, Source } from './formats/source.ts';
import { Row, type TableLayout } from './row.ts';
import { type Sample, sampleOf } from './sample.ts';
import { SeenRows } from './seen-rows.ts';
import type { TableSpec } from './tables.ts';
import type { DateOrder } from './times.ts';

/** Excel, R and SPSS give these endings to tables, but so do people to their notes. */
export const PLAIN_TEXT = /\.(txt|dat)(\.gz)?$/i;

type Opener = (file: string, score: HeaderScore) => Promise<Source>;

const FORMATS: [RegExp, () => Promise<{ open: Opener }>][] = [
  [/\.(csv|tsv|txt|dat)(\.gz)?$/i, () => import('./formats/delimited.node.ts')],
  [/\.(jsonl|ndjson)(\.gz)?$/i, () => import('./formats/json-lines.node.ts')],
  [/\.parquet$/i, () => import('./formats/parquet.node.ts')],
  [/\.xlsx$/i, () => import('./formats/xlsx.node.ts')],
];
export const TIME_COLUMNS = ['time', 'received', 'quit_date', 'joined'];

export const FORMAT_ADVICE = 'Use .csv, .tsv or .jsonl (gzipped or not), .parquet or .xlsx.';

export interface TableOptions {
  dates?: DateOrder;
  /** The columns that hold times, if not the usual ones. The first is that of the record itself. */
  times?: readonly string[];
  /** Count a repeated row once. It is visited all the same. */
  countsOnce?: boolean;
  signal?: AbortSignal;
  /** Hears of rows that were left out. */
  onRemark?: (remark: string) => void;
}

export interface Table extends TableLayout, Columns, Sample {
  file: string;
  /** The file's name without its folder. */
  name: string;
  source: Source;
  /** Visits each record, and returns their number. Errors gain file and row. */
  each(visit: (row: Row) => void): Promise<number>;
  /** The same, giving the number visited after each batch. `onAside` hears why a row is no record. */
  inBatches(visit: (row: Row) => void, onAside: (why: string, row: number) => void): AsyncGenerator<number>;
}

export function isTableFile(file: string): boolean {
  return FORMATS.some(([ending]) => ending.test(file));
}

export function repeatsRemark({ name }: Table, repeats: number): string {
  return `${name}: ${counted(repeats, 'row')} merged, as duplicates.`;
}

function unreadable(file: string, error: unknown): UnlitError {
  if (error instanceof UnlitError) return error.place ? error : error.at({ file });
  const problem = `The file cannot be read (${messageOf(error).split('\n')[0]}).`;
  return new UnlitError(
    'bad-input',
    problem,
    'Check that it is whole and that its ending names its format.',
    { file },
  );
}

function checkWidth(cells: string[], width: number): void {
  if (cells.length <= width || cells.slice(width).every((cell) => cell.trim() === '')) return;
  const problem = `This row has ${cells.length} cells, but the header has ${width}.`;
  throw new UnlitError('bad-input', problem, 'Put quotes around any cell that contains the separator.');
}

async function* visitRows(
  table: Table,
  { signal, times = TIME_COLUMNS }: TableOptions,
  ...[visit, onAside]: Parameters<Table['inBatches']>
): AsyncGenerator<number> {
  const { file, source } = table;
  const whyAside = asideTest(source.header, table, table.columns.get(times[0]));
  let isFirst = true;
  try {
    for await (const rows of source.rows()) {
      throwIfAborted(signal);
      let count = 0;
      for (const { row, cells } of rows) {
        const why = whyAside(cells, isFirst);
        if (why) onAside(why, row);
        if (why !== undefined) continue;
        isFirst = false;
        count++;
        try {
          checkWidth(cells, source.header.length);
          visit(new Row(table, cells, row));
        } catch (error) {
          throw error instanceof UnlitError ? error.at({ file, row }) : error;
        }
      }
      yield count;
    }
  } catch (error) {
    throwIfAborted(signal);
    throw unreadable(file, error);
  }
}

async function countRows(table: Table, visit: (row: Row) => void, options: TableOptions): Promise<number> {
  const { columns, bookkeeping } = table;
  const asides = new Map<string, { first: number; count: number }>();
  const onAside = (why: string, row: number): void => {
    const { first, count } = asides.get(why) ?? { first: row, count: 0 };
    asides.set(why, { first, count: count + 1 });
  };
  const seen = new SeenRows();
  const compared = [...columns.keys()].filter((name) => !bookkeeping.has(name));
  const compareAndVisit = (row: Row): void => {
    for (const name of compared) seen.addText(row.text(name));
    seen.isNew();
    visit(row);
  };
  let rows = 0;
  for await (const count of table.inBatches(options.countsOnce ? compareAndVisit : visit, onAside))
    rows += count;
  for (const [why, { first, count }] of asides)
    options.onRemark?.(`${table.name}: ${counted(count, 'row')} ${why} (first at row ${first}).`);
  if (seen.repeats > 0) options.onRemark?.(repeatsRemark(table, seen.repeats));
  return rows - seen.repeats;
}

export async function openTable(file: string, spec: TableSpec, options: TableOptions = {}): Promise<Table> {
  const load = FORMATS.find(([ending]) => ending.test(file))?.[1];
  if (!load) throw new UnlitError('bad-input', 'This is not a table.', FORMAT_ADVICE, { file });
  const fail = (error: unknown): never => {
    throw unreadable(file, error);
  };
  const source = await (await load()).open(file, headerScore(spec)).catch(fail);
  const found = findColumns(source.header, spec, { file, row: source.headerRow });
  const times = (options.times ?? TIME_COLUMNS).flatMap((name) => found.columns.get(name) ?? []);
  const table: Table = {
    file,
    name: basename(file),
    source,
    decimal: source.decimal,
    ...found,
    ...(await sampleOf(source, times, options.dates).catch(fail)),
    each: (visit) => countRows(table, visit, options),
    inBatches: (visit, onAside) => visitRows(table, options, visit, onAside),
  };
  return table;
}
