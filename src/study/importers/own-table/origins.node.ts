// Where in one of the researcher's files each column of the study's table comes from.
import { basename, dirname, resolve } from 'node:path';
import { quote, UnlitError } from '../../../core/errors.ts';
import { CHANNELS } from '../../../core/records.ts';
import { allOf, anyOf } from '../../../core/text.ts';
import { columnName } from '../../cells.ts';
import { listed } from '../../columns.ts';
import { tableNamed } from '../../folder.node.ts';
import { openTable, type Table, TIME_COLUMNS } from '../../table.node.ts';
import { knownColumns, TABLE_NAMES, TABLES, type TableName } from '../../tables.ts';
import type { Mapping } from './mapping.node.ts';

/** Columns of the file, or else one value. */
export type Origin = { parts: string[]; constant?: string };

export interface Input {
  table: Table;
  /** By the name that each is written under. */
  origins: Map<string, Origin>;
  /** What became of its columns, for the user. */
  changes: string[];
}

function partsOf(written: string, table?: Table): string[] {
  return table?.columns.has(columnName(written)) ? [columnName(written)] : written.split('+').map(columnName);
}

function open(
  file: string,
  known: string[],
  isOfPeople: boolean,
  { columns = {}, dates }: Mapping,
  signal?: AbortSignal,
): Promise<Table> {
  const spellings = (written: string): string[] => [columnName(written), ...partsOf(written)];
  const optional = [...known.filter((name) => !columns[name]), ...Object.values(columns).flatMap(spellings)];
  const times = TIME_COLUMNS.map((name) => partsOf(columns[name] ?? name)[0]);
  return openTable(file, { required: [], optional, isOfPeople }, { dates, times, signal });
}

function lacking(table: Table, problem: string, remedy: string): UnlitError {
  const { file, source } = table;
  return new UnlitError('bad-input', `${problem} The file has ${listed(source.header)}.`, remedy, {
    file,
    row: source.headerRow,
  });
}

/** By the file's name, or by columns that only one table has. */
export async function tableOf(file: string, mapping: Mapping): Promise<TableName> {
  const named = mapping.table ?? tableNamed(basename(file));
  if (named) return named;
  const every = TABLE_NAMES.flatMap(knownColumns);
  const table = await open(file, every, false, mapping);
  const names = [...table.columns.keys(), ...Object.keys({ ...mapping.columns, ...mapping.set })];
  const isOwn = (column: string): boolean => every.indexOf(column) === every.lastIndexOf(column);
  const fitting = TABLE_NAMES.filter(
    (name) =>
      TABLES[name].required.every((column) => names.includes(column)) &&
      knownColumns(name).some((column) => isOwn(column) && names.includes(column)),
  );
  const [only, rival] =
    fitting.length > 1 && names.includes('time')
      ? fitting.filter((name) => name !== 'participants')
      : fitting;
  if (only && !rival) return only;
  const remedy = `Give --table one of ${anyOf(TABLE_NAMES)}, and your names for its columns as --columns participant=ID,time=Date.`;
  throw lacking(table, 'It is not clear which table of a study this is.', remedy);
}

function checkOrigins({ table, origins }: Input, name: TableName, { values = {} }: Mapping): void {
  const absent = TABLES[name].required.filter((column) => !origins.has(column));
  if (absent.length > 0) {
    const constant = absent.includes('participant') ? '--participant <id>' : `--set ${absent[0]}=<value>`;
    const remedy = `Name yours with --columns ${absent.map((column) => `${column}=<column>`).join()}, or give all rows one value with ${constant}.`;
    throw lacking(table, `The ${name} table needs ${allOf(absent)}.`, remedy);
  }
  if (name === 'sensors' && !CHANNELS.some((channel) => origins.has(channel)))
    throw lacking(
      table,
      'There is no sensor column.',
      `Name yours with --columns acc_x=<column>, for any of ${CHANNELS.join(', ')}.`,
    );
  const stray = Object.keys(values).find((column) => !origins.has(column));
  if (stray)
    throw lacking(
      table,
      `--values names ${quote(stray)}, which is not written.`,
      `Give it one of ${listed([...origins.keys()])}.`,
    );
}

export async function openInput(
  file: string,
  name: TableName,
  mapping: Mapping,
  signal?: AbortSignal,
): Promise<Input> {
  const known = knownColumns(name);
  const table = await open(file, known, name === 'participants', mapping, signal);
  const { columns, source, bookkeeping, isRedcap } = table;
  const input: Input = { table, origins: new Map(), changes: [] };
  const { origins, changes } = input;
  const used = new Set<number | undefined>();
  const take = (column: string, parts: string[]): void => {
    origins.set(column, { parts });
    for (const part of parts) used.add(columns.get(part));
    const spelt = parts.map((part) => source.header[columns.get(part) ?? -1].trim());
    if (columnName(spelt.join()) !== column) changes.push(`${column} from ${spelt.map(quote).join(' + ')}`);
  };
  for (const [column, written] of Object.entries(mapping.columns ?? {})) {
    const absent = partsOf(written, table).filter((part) => !columns.has(part));
    if (absent.length > 0)
      throw lacking(table, `There is no column ${allOf(absent.map(quote))}.`, 'Correct --columns.');
    take(column, partsOf(written, table));
  }
  for (const [column, value] of Object.entries(mapping.set ?? {})) {
    const names = {
      '{file}': basename(file).replace(/\.\w+(\.gz)?$/i, ''),
      '{folder}': basename(dirname(resolve(file))),
    };
    origins.set(column, {
      parts: [],
      constant: value.replace(/\{(file|folder)\}/g, (key) => names[key as '{file}']),
    });
    changes.push(`${column} set to ${quote(value)}`);
  }
  for (const column of new Set([...known, ...columns.keys()])) {
    if (!columns.has(column) || used.has(columns.get(column))) continue;
    if (isRedcap && bookkeeping.has(column)) changes.push(`${quote(column)} left out, as REDCap’s own`);
    else take(origins.has(column) ? `original_${column}` : column, [column]);
  }
  for (const [index, own] of source.header.entries())
    if (own.trim() && columns.get(columnName(own)) !== index && !bookkeeping.has(columnName(own)))
      changes.push(`column ${index + 1} left out, as a later one is also named ${quote(own)}`);
  checkOrigins(input, name, mapping);
  return input;
}
