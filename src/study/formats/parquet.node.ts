import { stat } from 'node:fs/promises';
import type { DuckDBConnection } from '@duckdb/node-api';
import { openDatabase, sqlName, sqlPath } from '../database.node.ts';
import { checkPacking } from './packing.ts';
import type { Source } from './source.ts';

/** Shorter ones, such as ids and hashes, are repeated in real tables. */
const LONG_CELL = 1000;
const HARMLESS_REPEATS = 50e6;

type Column = [name: string, type: string];

function tableIn(file: string): string {
  return `read_parquet(${sqlPath(file)}, hive_partitioning = false)`;
}

/** A row counts as a byte, since a run of equal ones takes no room even before compression. */
async function checkSize(connection: DuckDBConnection, file: string, size: number): Promise<void> {
  const sizes = await connection.runAndReadAll(
    `SELECT greatest(sum(total_uncompressed_size), sum(row_group_num_rows) FILTER (column_id = 0))::DOUBLE
      FROM parquet_metadata(${sqlPath(file)})`,
  );
  checkPacking(size, Number(sizes.getRows()[0][0]));
}

/** A dictionary holds a value once, however many rows repeat it, so the stated sizes say nothing of those. */
async function checkRepeats(
  connection: DuckDBConnection,
  file: string,
  size: number,
  columns: Column[],
): Promise<void> {
  const coded = await connection.runAndReadAll(
    `SELECT DISTINCT path_in_schema FROM parquet_metadata(${sqlPath(file)})
      WHERE type LIKE '%BYTE_ARRAY' AND encodings LIKE '%DICTIONARY%' AND total_uncompressed_size > ${LONG_CELL}`,
  );
  const paths = coded.getRows().map(([path]) => `${path}, `);
  const lengths = columns
    .map(([name]) => name)
    .filter((name) => paths.some((path) => path.startsWith(`${name}, `)))
    .map((name) => `strlen(${sqlName(name)}::VARCHAR)`);
  if (lengths.length === 0) return;
  const sums = lengths.map((length) => `coalesce(sum(${length}) FILTER (${length} > ${LONG_CELL}), 0)`);
  const total = await connection.runAndReadAll(`SELECT (${sums.join(' + ')})::DOUBLE FROM ${tableIn(file)}`);
  checkPacking(size, Number(total.getRows()[0][0]), HARMLESS_REPEATS);
}

async function checkedColumns(file: string): Promise<Column[]> {
  const [{ size }, { connection, close }] = [await stat(file), await openDatabase()];
  try {
    await checkSize(connection, file, size);
    const described = `SELECT column_name, column_type FROM (DESCRIBE FROM ${tableIn(file)})`;
    const columns = (await connection.runAndReadAll(described)).getRows() as Column[];
    await checkRepeats(connection, file, size, columns);
    return columns;
  } finally {
    close();
  }
}

export async function open(file: string): Promise<Source> {
  const columns = await checkedColumns(file);
  const select = ([name, stored]: Column, type: string): string =>
    stored === 'TIMESTAMP WITH TIME ZONE' && type === 'VARCHAR'
      ? `make_timestamp(epoch_us(${sqlName(name)}))::VARCHAR || 'Z'`
      : `${sqlName(name)}::${type}`;
  const relation = (types: string[]): string =>
    `(SELECT ${columns.map((column, i) => `${select(column, types[i])} AS c${i}`)} FROM ${tableIn(file)})`;

  return {
    header: columns.map(([name]) => name),
    decimal: '.',
    hasNulls: true,
    relation,
    types: columns.map(([, type]) => type),
    async *rows() {
      const { connection, close } = await openDatabase();
      try {
        let row = 1;
        const result = await connection.stream(`FROM ${relation(columns.map(() => 'VARCHAR'))}`);
        for await (const rows of result.yieldRows()) {
          yield rows.map((cells) => ({ row: row++, cells: cells.map((cell) => String(cell ?? '')) }));
        }
      } finally {
        close();
      }
    },
  };
}
