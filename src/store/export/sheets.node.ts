// Each table of an export for a whole study, before it has a format.
import { setImmediate } from 'node:timers/promises';
import { csvCell } from '../../core/csv.ts';
import { COMMUNITY_TABLES, type CommunityTable, hasPosts } from '../community/export.node.ts';
import type { Person } from '../participants.ts';
import { type Entry, entriesOf } from './dictionary.ts';
import { TABLE_MEANINGS } from './meanings.ts';
import { columnsIn, tablesOf } from './source.ts';
import type { ExportTable, Row, Source } from './tables.ts';

export interface Sheet {
  /** Its path when it is written as text. */
  file: string;
  about: string;
  columns: string[];
  entries: Entry[];
  rows(): AsyncIterable<Row[]> | Iterable<Row[]>;
}

const PIECE = 65_536;

function peopleSheet(name: string, table: ExportTable, source: Source, people: readonly Person[]): Sheet {
  // Features are matched to their photo by its id.
  const columns = [...(name === 'photo_features' ? [] : ['participant']), ...columnsIn(table, source)];
  return {
    file: table.file,
    about: TABLE_MEANINGS[name][0],
    columns,
    entries: entriesOf(name, columns, source.protocols),
    async *rows() {
      for (const person of people)
        for await (const rows of table.rows(source, person)) {
          for (const row of rows) row.participant = person.id;
          yield rows;
          await setImmediate();
        }
    },
  };
}

function forumSheet(name: string, table: CommunityTable, { db, study }: Source, now: number): Sheet {
  return {
    file: table.file,
    about: TABLE_MEANINGS[name][0],
    columns: Object.keys(table.columns),
    entries: Object.entries(table.columns).map(([column, meaning]) =>
      ['time', 'joined'].includes(column)
        ? { column, meaning, type: 'time', unit: 'UTC' }
        : { column, meaning, type: 'text' },
    ),
    rows: () => table.rows(db, study, now),
  };
}

/** By name, those that this study has and this reader may see. Rows are read only when they are asked for. */
export async function sheetsOf(
  source: Source,
  people: readonly Person[],
  now: number,
): Promise<Map<string, Sheet>> {
  const forum = (await hasPosts(source.db, source.study)) ? Object.entries(COMMUNITY_TABLES) : [];
  return new Map([
    ...[...tablesOf(source)].map(
      ([name, table]) => [name, peopleSheet(name, table, source, people)] as const,
    ),
    ...forum.map(([name, table]) => [name, forumSheet(name, table, source, now)] as const),
  ]);
}

export function dictionaryOf(sheets: Map<string, Sheet>): Pick<Sheet, 'file' | 'columns' | 'rows'> {
  return {
    file: 'dictionary.csv',
    columns: ['table', 'column', 'type', 'meaning', 'unit', 'values', 'survey', 'protocol_versions'],
    rows: () => [...sheets].map(([table, { entries }]) => entries.map((entry) => ({ table, ...entry }))),
  };
}

export function jsonOf(row: Row, columns: string[]): string {
  return JSON.stringify(Object.fromEntries(columns.map((column) => [column, row[column] ?? null])));
}

/** A line for each row after `start`, in pieces of a size that streams write efficiently. */
async function* linesOf(
  sheet: Pick<Sheet, 'rows'>,
  start: string,
  lineOf: (row: Row) => string,
): AsyncGenerator<string> {
  let piece = start;
  for await (const rows of sheet.rows()) {
    for (const row of rows) piece += `${lineOf(row)}\n`;
    if (piece.length < PIECE) continue;
    yield piece;
    piece = '';
  }
  if (piece) yield piece;
}

/** `cell` writes what is neither a number nor missing. */
export function sheetCsv(
  sheet: Pick<Sheet, 'columns' | 'rows'>,
  cell: (value: string | number[]) => string,
): AsyncGenerator<string> {
  const { columns } = sheet;
  return linesOf(sheet, `${columns}\n`, (row) => {
    let line = '';
    for (let index = 0; index < columns.length; index++) {
      const value = row[columns[index]] ?? undefined;
      if (index > 0) line += ',';
      if (value !== undefined) line += typeof value === 'number' ? value : cell(value);
    }
    return line;
  });
}

/** As CSV or JSON Lines, by its file's ending. Only text is escaped, so a negative number stays one. */
export function sheetText(sheet: Pick<Sheet, 'file' | 'columns' | 'rows'>): AsyncGenerator<string> {
  const { file, columns } = sheet;
  if (!file.endsWith('.csv')) return linesOf(sheet, '', (row) => jsonOf(row, columns));
  return sheetCsv(sheet, (value) => csvCell(String(value)));
}
