import { setImmediate } from 'node:timers/promises';
import { stringify } from 'yaml';
import { csvCell } from '../../core/csv.ts';
import { UnlitError } from '../../core/errors.ts';
import type { Files } from '../../core/output.node.ts';
import type { Person } from '../participants.ts';
import { readPhoto } from '../photo-files.node.ts';
import type { Store } from '../store.node.ts';
import { protocolsOf } from '../studies.ts';
import { trialHistory } from '../trials.node.ts';
import { LOG_TABLES } from './logs.ts';
import { type ExportTable, photoFile, type Row, type Source, STUDY_TABLES } from './tables.ts';
import { TRIAL_TABLES } from './trial.ts';

export const EXPORT_TABLES: Record<string, ExportTable> = { ...STUDY_TABLES, ...LOG_TABLES, ...TRIAL_TABLES };

export async function sourceFor({ db }: Store, study: string, blinded: boolean): Promise<Source> {
  return { db, protocols: await protocolsOf(db, study), blinded };
}

/** By name, those that this study has and this reader may see. */
export function tablesOf({ protocols, blinded }: Source): Map<string, ExportTable> {
  return new Map(
    Object.entries(EXPORT_TABLES).filter(
      ([, { applies, revealsAssignment }]) =>
        (applies?.(protocols) ?? true) && !(blinded && revealsAssignment),
    ),
  );
}

function columnsIn(table: ExportTable, { protocols }: Source): string[] {
  return [...new Set(table.columns(protocols))];
}

function jsonOf(row: Row, columns: string[]): string {
  return JSON.stringify(Object.fromEntries(columns.map((column) => [column, row[column] ?? null])));
}

/** The table's text, in pieces. It lets other work run between them. */
export async function* tableText(
  table: ExportTable,
  source: Source,
  people: readonly Person[],
): AsyncGenerator<string> {
  const columns = columnsIn(table, source);
  const isCsv = table.file.endsWith('.csv');
  const cell = (value: Row[string]): Row[string] => (typeof value === 'string' ? csvCell(value) : value);
  if (isCsv) yield `participant,${columns}\n`;
  for (const person of people) {
    for await (const rows of table.rows(source, person)) {
      yield rows
        .map(
          (row) =>
            `${isCsv ? `${person.id},${columns.map((column) => cell(row[column]))}` : jsonOf(row, columns)}\n`,
        )
        .join('');
      await setImmediate();
    }
  }
}

async function photosOf({ db }: Store, { id }: Person): Promise<string[]> {
  const rows = await db
    .selectFrom('photos')
    .select('id')
    .where('participant', '=', id)
    .where('has_file', '=', 1)
    .execute();
  return rows.map((row) => row.id);
}

/** Everything held of one person, as one JSON document in pieces. */
export async function* personText(store: Store, person: Person, blinded = false): AsyncGenerator<string> {
  const source = await sourceFor(store, person.study, blinded);
  yield `{"participant":"${person.id}","tables":{`;
  for (const [index, [name, table]] of [...tablesOf(source)].entries()) {
    const columns = columnsIn(table, source);
    let separator = '';
    yield `${index > 0 ? ',' : ''}\n"${name}":[`;
    for await (const rows of table.rows(source, person)) {
      if (rows.length === 0) continue;
      yield `${separator}\n${rows.map((row) => jsonOf(row, columns)).join(',\n')}`;
      separator = ',';
      await setImmediate();
    }
    yield ']';
  }
  yield '},"photos":{';
  for (const [index, id] of (await photosOf(store, person)).entries())
    yield `${index > 0 ? ',' : ''}\n"${photoFile(person.id, id)}":"${(await readPhoto(store, person.id, id)).toString('base64')}"`;
  yield '}}\n';
}

/** A whole study folder. A table of sensors or photos that would be empty is left out. */
export async function studyFiles(
  store: Store,
  study: string,
  people: readonly Person[],
  blinded: boolean,
): Promise<Files> {
  const source = await sourceFor(store, study, blinded);
  const { version, erased } = await store.db
    .selectFrom('studies')
    .selectAll()
    .where('id', '=', study)
    .executeTakeFirstOrThrow();
  const trial = await trialHistory(store.db, study);
  const files: Files = {
    'study.yaml': stringify({
      ...source.protocols.at(-1),
      exported: { protocol_version: version, erased, ...trial },
    }),
  };
  for (const [index, protocol] of source.protocols.entries())
    files[`log/protocol-${index + 1}.yaml`] = stringify(protocol);
  const hasRows = async (table: ExportTable): Promise<boolean> => {
    for (const person of people)
      for await (const rows of table.rows(source, person)) if (rows.length > 0) return true;
    return false;
  };
  for (const [name, table] of tablesOf(source))
    if (!/^(photo|sensors)/.test(name) || (await hasRows(table)))
      files[table.file] = tableText(table, source, people);
  async function* photo(person: Person, id: string): AsyncGenerator<Uint8Array> {
    yield await readPhoto(store, person.id, id).catch(() => {
      throw new UnlitError(
        'failed',
        `A photo of ${person.id} is gone, as when someone is erased during an export.`,
        'Export again.',
      );
    });
  }
  for (const person of people)
    for (const id of await photosOf(store, person)) files[photoFile(person.id, id)] = photo(person, id);
  return files;
}
