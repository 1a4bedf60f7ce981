import { resolve } from 'node:path';
import type { DuckDBConnection } from '@duckdb/node-api';

export function sqlText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

export function sqlName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** DuckDB reads *, ? and [ in a path as a pattern, and a leading ~ or scheme as somewhere else. */
export function sqlPath(file: string): string {
  return sqlText(resolve(file).replace(/[*?[]/g, '[$&]'));
}

/** An in-memory DuckDB that downloads nothing and writes nothing to disk. */
export async function openDatabase(): Promise<{ connection: DuckDBConnection; close(): void }> {
  const { DuckDBInstance } = await import('@duckdb/node-api');
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    temp_directory: '',
    enable_external_file_cache: 'false',
  });
  const connection = await instance.connect();
  await connection.run("SET TimeZone = 'UTC'");
  return {
    connection,
    close() {
      connection.closeSync();
      instance.closeSync();
    },
  };
}
