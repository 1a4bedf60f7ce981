// What it takes for one query to mean the same to SQLite and to PostgreSQL.
import { PostgresAdapter, type QueryExecutorProvider } from 'kysely';

/** Works on a transaction too. */
export function isPostgres(db: QueryExecutorProvider): boolean {
  return db.getExecutor().adapter instanceof PostgresAdapter;
}

/** PostgreSQL refuses a NUL in text, where SQLite cuts the text short, and keeps a NaN that SQLite makes null. */
export function portable(value: unknown): unknown {
  if (typeof value === 'string') return value.replaceAll('\0', '\uFFFD');
  return Number.isNaN(value) ? null : value;
}
