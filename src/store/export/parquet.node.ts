import { createReadStream } from 'node:fs';
import { appendFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { throwIfAborted } from '../../core/errors.ts';
import { openDatabase, sqlPath, sqlText } from '../../study/database.node.ts';
import { newScratch } from '../scratch.node.ts';
import type { Store } from '../store.node.ts';
import { typeOf } from './dictionary.ts';
import type { ColumnType } from './meanings.ts';
import { type Sheet, sheetCsv } from './sheets.node.ts';

const SQL_TYPES: Record<ColumnType, string> = {
  text: 'VARCHAR',
  integer: 'INTEGER',
  number: 'DOUBLE',
  flag: 'TINYINT',
  time: 'TIMESTAMPTZ',
  date: 'DATE',
  numbers: 'FLOAT[]',
};
const [PART, LONGEST_LINE] = [2 ** 22, 2 ** 23];
/** A group of rows is held in memory whole. DuckDB makes none of fewer than 2,048. */
const [GROUP_CELLS, LEAST_GROUP] = [500_000, 2048];

/** Unlike CSV for people, it marks no formula, and tells empty text from none. */
function exactCell(value: string | number[]): string {
  return typeof value === 'string' ? `"${value.replaceAll('"', '""')}"` : `"[${value}]"`;
}

export function parquetName(file: string): string {
  return file.replace(/\.\w+$/, '.parquet');
}

/** DuckDB keeps what it has read of a file until that file's end, so a table goes into many. Each has the header. */
async function writeParts(sheet: Sheet, folder: string, signal?: AbortSignal): Promise<string[]> {
  const parts: string[] = [];
  let length = PART;
  for await (const piece of sheetCsv(sheet, exactCell)) {
    throwIfAborted(signal);
    const isNew = length >= PART;
    const header = isNew && parts.length > 0 ? `${sheet.columns}\n` : '';
    if (isNew) parts.push(join(folder, `${parts.length}.csv`));
    length = (isNew ? 0 : length) + piece.length;
    await appendFile(parts[parts.length - 1], header + piece, { mode: 0o600 });
  }
  return parts;
}

/** Rows go through private files, from which DuckDB converts a group at a time, so that memory stays flat. */
export async function* sheetParquet(
  store: Store,
  sheet: Sheet,
  signal?: AbortSignal,
): AsyncGenerator<Uint8Array> {
  const { columns, entries } = sheet;
  const types = columns.map((column) => typeOf(column, entries));
  const hasLongRows = types.includes('numbers') || sheet.file === 'posts.csv';
  const groupRows = hasLongRows
    ? LEAST_GROUP
    : Math.max(LEAST_GROUP, Math.round(GROUP_CELLS / columns.length));
  const scratch = await newScratch(store);
  const parquet = join(scratch, 'rows.parquet');
  try {
    const parts = await writeParts(sheet, scratch, signal);
    const { connection, close } = await openDatabase();
    const typed = columns.map((column, index) => `${sqlText(column)}: '${SQL_TYPES[types[index]]}'`);
    await connection
      .run(`SET threads = 1; SET temp_directory = ${sqlText(scratch)}; SET memory_limit = '192MB';
        COPY (FROM read_csv([${parts.map(sqlPath)}], columns = {${typed}}, header = true, auto_detect = false,
          quote = '"', escape = '"', new_line = '\\n', allow_quoted_nulls = false, parallel = false,
          hive_partitioning = false, max_line_size = ${LONGEST_LINE}, buffer_size = ${LONGEST_LINE}))
        TO ${sqlText(parquet)} (FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE ${groupRows})`)
      .finally(close);
    yield* createReadStream(parquet);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
