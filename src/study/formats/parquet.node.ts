import { stat } from 'node:fs/promises';
import type { DuckDBConnection } from '@duckdb/node-api';
import { openDatabase, sqlName, sqlPath } from '../database.node.ts';
import { checkPacking } from './packing.ts';
import type { Source } from './source.ts';

/** A row counts as a byte, since a run of equal ones takes no room even before compression. */
async function checkSize(connection: DuckDBConnection, file: string): Promise<void> {
  const sizes = await connection.runAndReadAll(
    `SELECT greatest(sum(total_uncompressed_size), sum(row_group_num_rows) FILTER (column_id = 0))::DOUBLE
      FROM parquet_metadata(${sqlPath(file)})`,
  );
  checkPacking((await stat(file)).size, Number(sizes.getRows()[0][0]));
}

export async function openParquet(file: string): Promise<Source> {
  const parquet = `read_parquet(${sqlPath(file)}, hive_partitioning = false)`;
  const database = await openDatabase();
  const described = await checkSize(database.connection, file)
    .then(() =>
      database.connection.runAndReadAll(`SELECT column_name, column_type FROM (DESCRIBE FROM ${parquet})`),
    )
    .finally(database.close);
  const columns = described.getRows() as [name: string, type: string][];
  const select = ([name, stored]: [string, string], type: string): string =>
    stored === 'TIMESTAMP WITH TIME ZONE' && type === 'VARCHAR'
      ? `make_timestamp(epoch_us(${sqlName(name)}))::VARCHAR || 'Z'`
      : `${sqlName(name)}::${type}`;
  const relation = (types: string[]): string =>
    `(SELECT ${columns.map((column, i) => `${select(column, types[i])} AS c${i}`)} FROM ${parquet})`;

  return {
    header: columns.map(([name]) => name),
    decimal: '.',
    relation,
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
