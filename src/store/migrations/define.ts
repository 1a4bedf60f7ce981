// Released migrations are written in this shorthand, so what it makes of one must never change.
import { type ColumnDataType, type Expression, type Kysely, sql } from 'kysely';
import { isPostgres } from '../dialects.ts';

/** A trailing `?` allows null. A double holds an instant exactly, and every driver gives it as a number. */
const TYPES: Record<string, ColumnDataType> = {
  text: 'text',
  int: 'integer',
  time: 'double precision',
  real: 'double precision',
  bytes: 'bytea',
};

/** These give PostgreSQL the order of text and the range of integers that SQLite has. */
const POSTGRES_TYPES: Record<string, ColumnDataType | Expression<unknown>> = {
  ...TYPES,
  text: sql`text collate "C"`,
  int: 'bigint',
};

export type Definitions = Record<string, [key: string, columns: string]>;

/** An index is a table, its columns and perhaps `unique`, with spaces between. */
export async function createTables(
  db: Kysely<unknown>,
  tables: Definitions,
  indexes: string[] = [],
): Promise<void> {
  const types = isPostgres(db) ? POSTGRES_TYPES : TYPES;
  for (const [name, [key, columns]] of Object.entries(tables)) {
    let table = db.schema.createTable<string>(name);
    for (const [column, type] of columns.split(/\s+/).map((text) => text.split(':'))) {
      table = table.addColumn(column, types[type.replace('?', '')], (plain) => {
        const own = type.endsWith('?') ? plain : plain.notNull();
        // Erasing a person is one delete, which reaches every table that names them.
        if (column === 'participant')
          return own.references('participants.id').onDelete(name === 'audit' ? 'set null' : 'cascade');
        return column === 'study' ? own.references('studies.id') : own;
      });
    }
    await table.addPrimaryKeyConstraint(`${name}_key`, key.split(' ') as never[]).execute();
  }
  for (const [table, ...words] of indexes.map((text) => text.split(' '))) {
    const columns = words.filter((word) => word !== 'unique');
    const index = db.schema
      .createIndex(`${table}_by_${columns.join('_')}`)
      .on(table)
      .columns(columns);
    await (words.includes('unique') ? index.unique() : index).execute();
  }
}
