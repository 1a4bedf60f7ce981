import { setImmediate } from 'node:timers/promises';
import { stringify } from 'yaml';
import { UnlitError } from '../../core/errors.ts';
import type { Files } from '../../core/output.node.ts';
import { isoTime } from '../../core/time.ts';
import type { Person } from '../participants.ts';
import { readPhoto } from '../photo-files.node.ts';
import type { Store } from '../store.node.ts';
import { trialHistory } from '../trials.node.ts';
import { parquetName, sheetParquet } from './parquet.node.ts';
import { dictionaryOf, jsonOf, type Sheet, sheetsOf, sheetText } from './sheets.node.ts';
import { columnsIn, sourceFor, tablesOf } from './source.ts';
import { type Blinding, photoFile } from './tables.ts';

export const EXPORT_FORMATS = ['csv', 'parquet'] as const;

export interface Writing {
  format?: (typeof EXPORT_FORMATS)[number];
  now?: number;
  signal?: AbortSignal;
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
export async function* personText(
  store: Store,
  person: Person,
  blinded: Blinding = false,
): AsyncGenerator<string> {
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
  const links = await store.db
    .selectFrom('forum_links')
    .select('author')
    .where('participant', '=', person.id)
    .execute();
  yield `},"forum_names":${JSON.stringify(links.map(({ author }) => author))},"photos":{`;
  for (const [index, id] of (await photosOf(store, person)).entries())
    yield `${index > 0 ? ',' : ''}\n"${photoFile(person.id, id)}":"${(await readPhoto(store, person.id, id)).toString('base64')}"`;
  yield '}}\n';
}

async function hasRows(sheet: Sheet): Promise<boolean> {
  for await (const rows of sheet.rows()) if (rows.length > 0) return true;
  return false;
}

/** A whole study folder. A table of sensors, photos or breath tests that would be empty is left out. */
export async function studyFiles(
  store: Store,
  study: string,
  people: readonly Person[],
  blinded: Blinding,
  { format = 'csv', now = Date.now(), signal }: Writing = {},
): Promise<Files> {
  const source = await sourceFor(store, study, blinded);
  const sheets = await sheetsOf(source, people, now);
  for (const [name, sheet] of sheets)
    if (/^(photo|sensors|carbon)/.test(name) && !(await hasRows(sheet))) sheets.delete(name);
  const { version, erased } = await store.db
    .selectFrom('studies')
    .selectAll()
    .where('id', '=', study)
    .executeTakeFirstOrThrow();
  const trial = await trialHistory(store.db, study);
  const dictionary = dictionaryOf(sheets);
  const files: Files = {
    'study.yaml': stringify({
      ...source.protocols.at(-1),
      exported: {
        time: isoTime(now),
        protocol_version: version,
        erased,
        ...trial,
        ...(blinded && { blinded: true }),
      },
    }),
    [dictionary.file]: sheetText(dictionary),
  };
  for (const [index, protocol] of source.protocols.entries())
    files[`log/protocol-${index + 1}.yaml`] = stringify(protocol);
  for (const sheet of sheets.values()) {
    if (format === 'csv') files[sheet.file] = sheetText(sheet);
    else files[parquetName(sheet.file)] = sheetParquet(store, sheet, signal);
  }
  async function* photo(person: Person, id: string): AsyncGenerator<Uint8Array> {
    yield await readPhoto(store, person.id, id).catch(() => {
      throw new UnlitError(
        'failed',
        'A photo is gone, as when someone is erased during an export.',
        'Export again.',
      );
    });
  }
  for (const person of people)
    for (const id of await photosOf(store, person)) files[photoFile(person.id, id)] = photo(person, id);
  return files;
}
