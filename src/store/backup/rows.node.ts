// Any table's rows as lines of JSON, which are the same from SQLite and from PostgreSQL. Tables are found by
// asking the database, so a new one cannot be forgotten.
import { setImmediate } from 'node:timers/promises';
import { type Kysely, sql } from 'kysely';
import { isPostgres, portable } from '../dialects.ts';
import type { Db } from '../tables.ts';

interface Column {
  table: string;
  name: string;
  type: string;
  /** From 1, or 0 outside the primary key. */
  place: number;
}

export interface Table {
  name: string;
  /** By name. */
  columns: Column[];
  key: string[];
}

type Row = Record<string, unknown>;
type AnyDb = Kysely<Record<string, Row>>;

const SQLITE_COLUMNS = sql<Column>`
  select t.name as "table", c.name, lower(c.type) as type, c.pk as place
  from sqlite_master t, pragma_table_info(t.name) c
  where t.type = 'table' and t.name not like 'sqlite!_%' escape '!' order by 1, 2`;

const POSTGRES_COLUMNS = sql<Column>`
  select t.relname as "table", c.attname as name, format_type(c.atttypid, null) as type,
    coalesce(array_position(k.conkey, c.attnum), 0) as place
  from pg_class t join pg_attribute c on c.attrelid = t.oid and c.attnum > 0 and not c.attisdropped
  left join pg_constraint k on k.conrelid = t.oid and k.contype = 'p'
  where t.relkind = 'r' and t.relnamespace = current_schema()::regnamespace
    and not exists (select from pg_depend where objid = t.oid and deptype = 'e')
  order by 1, 2`;

/** Other tables refer to these. */
const FIRST = ['studies', 'participants'];
const ROWS = 500;
/** A row with bytes in it may be a megabyte. */
const BULKY_ROWS = 25;

/** In an order in which they can be filled. `migrations` is left out, as a backup's header stands for it. */
export async function tablesIn(db: Db): Promise<Table[]> {
  const { rows } = await (isPostgres(db) ? POSTGRES_COLUMNS : SQLITE_COLUMNS).execute(db);
  const names = new Set([...FIRST, ...rows.map(({ table }) => table)]);
  names.delete('migrations');
  return [...names].map((name) => {
    const columns = rows.filter(({ table }) => table === name);
    const key = columns.filter(({ place }) => place > 0).sort((a, b) => a.place - b.place);
    if (key.length === 0) throw new Error(`the table ${name} has no primary key`);
    return { name, columns, key: key.map((column) => column.name) };
  });
}

function toJson(value: unknown): unknown {
  if (value instanceof ArrayBuffer || value instanceof Uint8Array)
    return Buffer.from(value as ArrayBuffer).toString('base64');
  return Math.abs(value as number) === Infinity ? String(value) : portable(value);
}

function fromJson(value: unknown, { type }: Column): unknown {
  if (typeof value !== 'string' || type === 'text') return value;
  return type === 'bytea' ? Buffer.from(value, 'base64') : Number(value);
}

/** A page at a time, in the order of the key. */
export async function* linesOf(db: Db, { name, columns, key }: Table): AsyncGenerator<string[]> {
  const size = columns.some(({ type }) => type === 'bytea') ? BULKY_ROWS : ROWS;
  const keys = sql.join(key.map((column) => sql.id(column)));
  const first = (db as unknown as AnyDb).selectFrom(name).selectAll().orderBy(keys).limit(size);
  for (let rows = await first.execute(); rows.length > 0; ) {
    yield rows.map((row) => JSON.stringify(columns.map((column) => toJson(row[column.name]))));
    // SQLite's driver frees a query's memory only on a turn of the event loop.
    await setImmediate();
    const last = rows[rows.length - 1];
    rows = await first.where(sql<boolean>`(${keys}) > (${sql.join(key.map((own) => last[own]))})`).execute();
  }
}

export async function insertLines(db: Db, { name, columns }: Table, lines: string[]): Promise<void> {
  const rows = lines.map((line) => {
    const values: unknown[] = JSON.parse(line);
    return columns.map((column, index) => fromJson(values[index], column));
  });
  const names = sql.join(columns.map((column) => sql.id(column.name)));
  // Sizes that are powers of two make few statements to prepare.
  while (rows.length > 0) {
    const batch = rows.splice(0, Math.min(128, 2 ** Math.floor(Math.log2(rows.length))));
    const values = sql.join(batch.map((row) => sql`(${sql.join(row)})`));
    await sql`insert into ${sql.id(name)} (${names}) values ${values}`.execute(db);
  }
}
