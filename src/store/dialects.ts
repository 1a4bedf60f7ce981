// What it takes for one query to mean the same to SQLite and to PostgreSQL.
import { PostgresAdapter, type QueryExecutorProvider, type RawBuilder, sql } from 'kysely';

/** Works on a transaction too. */
export function isPostgres(db: QueryExecutorProvider): boolean {
  return db.getExecutor().adapter instanceof PostgresAdapter;
}

/** PostgreSQL refuses a NUL in text, where SQLite cuts the text short, and keeps a NaN that SQLite makes null. */
export function portable(value: unknown): unknown {
  if (typeof value === 'string') return value.replaceAll('\0', '\uFFFD');
  return Number.isNaN(value) ? null : value;
}

/** Whether a column has these words in it. Only A to Z match in either case, which is all that SQLite folds. */
export function contains(column: string, words: string): RawBuilder<boolean> {
  const pattern = words.replace(/[A-Z]/g, (letter) => letter.toLowerCase()).replace(/[!%_]/g, '!$&');
  return sql`lower(${sql.ref(column)}) like ${`%${pattern}%`} escape '!'`;
}
