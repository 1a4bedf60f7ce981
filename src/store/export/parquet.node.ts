import { createReadStream } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { openDatabase, sqlPath, sqlText } from '../../study/database.node.ts';
import { newScratch } from '../scratch.node.ts';
import type { Store } from '../store.node.ts';
import { typeOf } from './dictionary.ts';
import type { ColumnType } from './meanings.ts';
import { linesOf, type Sheet } from './sheets.node.ts';
import type { Row } from './tables.ts';

const SQL_TYPES: Record<ColumnType, string> = {
  text: 'VARCHAR',
  integer: 'INTEGER',
  number: 'DOUBLE',
  flag: 'TINYINT',
  time: 'TIMESTAMPTZ',
  date: 'DATE',
  numbers: 'FLOAT[]',
};
const LONGEST_LINE = 2 ** 23;
/** A group of rows is held in memory whole. DuckDB makes none of fewer than 2,048. */
const [GROUP_CELLS, LEAST_GROUP] = [500_000, 2048];

/** Unlike CSV for people, it marks no formula, and tells empty text from none. */
function exactCell(value: Row[string]): Row[string] {
  if (typeof value === 'string') return `"${value.replaceAll('"', '""')}"`;
  return Array.isArray(value) ? `"[${value}]"` : value;
}

export function parquetName(file: string): string {
  return file.replace(/\.\w+$/, '.parquet');
}

/** Rows go through a private file, from which DuckDB converts a group at a time, so that memory stays flat. */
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
  const [text, parquet] = [join(scratch, 'rows.csv'), join(scratch, 'rows.parquet')];
  try {
    const lines = linesOf(sheet, `${columns}\n`, (row) => columns.map((own) => exactCell(row[own])).join());
    await writeFile(text, lines, { mode: 0o600, signal });
    const { connection, close } = await openDatabase();
    const typed = columns.map((column, index) => `${sqlText(column)}: '${SQL_TYPES[types[index]]}'`);
    await connection
      .run(`SET threads = 1; SET temp_directory = ${sqlText(scratch)}; SET memory_limit = '192MB';
        COPY (FROM read_csv(${sqlPath(text)}, columns = {${typed}}, header = true, auto_detect = false,
          quote = '"', escape = '"', new_line = '\\n', allow_quoted_nulls = false, parallel = false,
          hive_partitioning = false, max_line_size = ${LONGEST_LINE}, buffer_size = ${LONGEST_LINE}))
        TO ${sqlText(parquet)} (FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE ${groupRows})`)
      .finally(close);
    yield* createReadStream(parquet);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
