import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { UnlitError } from '../core/errors.ts';
import { allOf } from '../core/text.ts';
import { FORMAT_ADVICE, isTableFile, openTable, PLAIN_TEXT } from './table.node.ts';
import { TABLE_NAMES, TABLES, type TableName } from './tables.ts';

export interface StudyFiles {
  tables: Partial<Record<TableName, string>>;
  settings: string | undefined;
  /** Files that look like data, but whose name or format is not a table's. */
  ignored: string[];
}

export function tableNamed(name: string): TableName | undefined {
  const stem = name.toLowerCase().replace(/\.\w+(\.gz)?$/, '');
  return isTableFile(name) ? TABLE_NAMES.find((table) => table === stem) : undefined;
}

/** A file such as authors.txt may be anything, so it counts only if nothing else does and it has the columns. */
async function filesOf(table: TableName, folder: string, names: string[]): Promise<string[]> {
  const named = names.filter((name) => tableNamed(name) === table);
  const certain = named.filter((name) => !PLAIN_TEXT.test(name));
  if (certain.length > 0) return certain;
  const opened = await Promise.allSettled(
    named.map((name) => openTable(join(folder, name), TABLES[table], { times: [] })),
  );
  return named.filter((_, index) => opened[index].status === 'fulfilled');
}

export async function listFolder(folder: string): Promise<StudyFiles> {
  const names = (await readdir(folder)).filter((name) => !/^(\.|~\$)/.test(name)).sort();
  const tables: StudyFiles['tables'] = {};
  for (const table of TABLE_NAMES) {
    const files = await filesOf(table, folder, names);
    if (files.length > 1) {
      throw new UnlitError('bad-input', `${allOf(files)} are the same table.`, 'Keep one of them.', {
        file: folder,
      });
    }
    if (files.length === 1) tables[table] = join(folder, files[0]);
  }
  const settings = names.find((name) => /^study\.ya?ml$/i.test(name));
  const looksLikeData = (name: string): boolean => isTableFile(name) || /\.(xls|ods|json|sav)$/i.test(name);
  const ignored = names.filter(
    (name) =>
      looksLikeData(name) && !Object.values(tables).includes(join(folder, name)) && name !== 'dictionary.csv',
  );
  return { tables, settings: settings && join(folder, settings), ignored };
}

/** A study folder, or with `bare` one file of that table, which uses the tables beside it. */
export async function findStudyFiles(path: string, bare?: TableName): Promise<StudyFiles> {
  const found = await stat(path).catch(() => undefined);
  if (found?.isDirectory()) {
    const files = await listFolder(path);
    if (Object.keys(files.tables).length > 0) return files;
    const remedy = `Name its files after their tables, such as sensors.csv and events.csv. ${FORMAT_ADVICE}`;
    throw new UnlitError('bad-input', 'The folder holds no table of a study.', remedy, { file: path });
  }
  if (!found || !bare) {
    const problem = found ? 'This is a file.' : 'There is no such file or folder.';
    throw new UnlitError('bad-input', problem, 'Give the folder that holds the study’s tables.', {
      file: path,
    });
  }
  // Only a table under its own name is taken to belong to the study around it.
  const beside = tableNamed(basename(path)) === bare ? await listFolder(dirname(path)) : undefined;
  const { participants, timezones, events, photo_features, authors, visits } = beside?.tables ?? {};
  return {
    tables: { participants, timezones, events, photo_features, authors, visits, [bare]: path },
    settings: beside?.settings,
    ignored: [],
  };
}
