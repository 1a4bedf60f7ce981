// Any table's rows as lines of JSON, which are the same from SQLite and from PostgreSQL. Tables are found by
// asking the database, so a new one cannot be forgotten.
import { setImmediate } from 'node:timers/promises';
import { type CompiledQuery, type Kysely, sql } from 'kysely';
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
  if (typeof value === 'number') return Math.abs(value) === Infinity ? String(value) : value;
  return value && typeof value === 'object'
    ? Buffer.from(value as ArrayBuffer).toString('base64')
    : portable(value);
}

function fromJson(value: unknown, { type }: Column): unknown {
  if (typeof value !== 'string' || type === 'text') return value;
  return type === 'bytea' ? Buffer.from(value, 'base64') : Number(value);
}

/** A page at a time, in the order of the key. */
export async function* linesOf(db: Db, { name, columns, key }: Table): AsyncGenerator<string[]> {
  const size = columns.some(({ type }) => type === 'bytea') ? BULKY_ROWS : ROWS;
  const keys = sql.join(key.map((column) => sql.id(column)));
  const first = (db as unknown as AnyDb)
    .selectFrom(name)
    .select(columns.map((column) => column.name))
    .orderBy(keys)
    .limit(size);
  for (let rows = await first.execute(); rows.length > 0; ) {
    yield rows.map((row) => JSON.stringify(Object.values(row).map(toJson)));
    // SQLite's driver frees a query's memory only on a turn of the event loop.
    await setImmediate();
    const last = rows[rows.length - 1];
    rows = await first.where(sql<boolean>`(${keys}) > (${sql.join(key.map((own) => last[own]))})`).execute();
  }
}

/** Gives what adds lines to this table. */
export function inserterFor(db: Db, { name, columns }: Table): (lines: string[]) => Promise<void> {
  const [names, blank] = [
    sql.join(columns.map((column) => sql.id(column.name))),
    sql.join(columns.map(() => null)),
  ];
  // One for each power of two, since building a statement takes longer than running it.
  const statements: CompiledQuery[] = [];
  return async (lines) => {
    for (let start = 0; start < lines.length; ) {
      const power = Math.min(7, Math.floor(Math.log2(lines.length - start)));
      statements[power] ??= sql`insert into ${sql.id(name)} (${names})
        values ${sql.join(Array(2 ** power).fill(sql`(${blank})`))}`.compile(db);
      const parameters: unknown[] = [];
      for (const line of lines.slice(start, start + 2 ** power)) {
        const values: unknown[] = JSON.parse(line);
        for (let index = 0; index < columns.length; index++)
          parameters.push(fromJson(values[index], columns[index]));
      }
      await db.executeQuery({ ...statements[power], parameters });
      start += 2 ** power;
    }
  };
}
