// The study that is written to. What it holds is never changed: rows and columns are only added.
import { existsSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { csvCell, tableCell } from '../../core/csv.ts';
import { UnlitError } from '../../core/errors.ts';
import { listFolder } from '../folder.node.ts';
import { NEWLINE } from '../sensors/cell-bytes.ts';
import type { Study } from '../study.node.ts';
import type { TableName } from '../tables.ts';
import { onDisk, wholeLines } from './archive/member.node.ts';

/** A table that is ready for more rows. */
export interface OpenTable {
  file: string;
  columns: string[];
  delimiter: string;
  /** Its header, and any rows that it has. */
  opening: AsyncIterable<Uint8Array | string> | string[];
}

export function inTheWay(file: string): UnlitError {
  const remedy = 'Pass --append to add to it, or give --out a new folder.';
  return new UnlitError('bad-output', 'The study has this table already.', remedy, { file });
}

/** Undefined if the folder has no table yet. */
export async function studyAt(out: string, signal?: AbortSignal): Promise<Study | undefined> {
  if (!existsSync(out) || Object.keys((await listFolder(out)).tables).length === 0) return undefined;
  return (await import('../study.node.ts')).openStudy(out, { signal });
}

export function cannotExtend(file: string): UnlitError {
  return new UnlitError(
    'bad-output',
    'Rows cannot be added to a table in this form.',
    'Save it as UTF-8 CSV with commas, decimal points, and a first row that opens with participant and any time.',
    { file },
  );
}

/** The file byte for byte, with `added` at the end of its header and empty cells below. */
async function* widened(file: string, added: string[], delimiter: string): AsyncGenerator<Uint8Array> {
  let cells = added.map((name) => delimiter + tableCell(name, delimiter)).join('');
  let [isQuoted, isFirst] = [false, true];
  const padded = (mark: string, at: number, text: string): string => {
    // A quote within a bare cell, as in 5" long, opens nothing. \xbf ends a byte-order mark.
    const mayOpen = at === 0 || `${delimiter}\n"`.includes(text[at - 1]) || (at === 3 && text[2] === '\xbf');
    if (mark === '"') isQuoted = !isQuoted && mayOpen;
    if (mark === '"' || isQuoted) return mark;
    const own = Buffer.from(cells).toString('latin1');
    cells = delimiter.repeat(added.length);
    return own + mark;
  };
  for await (const lines of wholeLines(onDisk(file, statSync(file).size))) {
    // UTF-16, or lines that end in a carriage return alone.
    if (isFirst && /\0|\r[^\n]/.test(lines.toString('latin1', 0, 2000))) throw cannotExtend(file);
    isFirst = false;
    const ended = lines.at(-1) === NEWLINE ? lines : Buffer.concat([lines, Buffer.of(NEWLINE)]);
    yield added.length === 0
      ? ended
      : Buffer.from(ended.toString('latin1').replace(/"|\r?\n/g, padded), 'latin1');
  }
}

/** New rows are in the study's own units, and would be converted a second time. */
function checkUnits({ units, files, path }: Study, columns: string[]): void {
  const [quantity, unit] =
    Object.entries(units).find(
      ([own, { factor }]) => factor !== 1 && columns.some((name) => name.startsWith(own)),
    ) ?? [];
  if (unit)
    throw new UnlitError(
      'bad-output',
      `The study says that its ${quantity} is in ${unit.name}, or has the opposite sign, which the new rows would not.`,
      'Convert its table with `unlit import table` first, and remove table_units.',
      { file: files.settings ?? path },
    );
}

/** The study's table with at least the columns `wanted`, or else a new one. */
export async function openForRows(
  study: Study | undefined,
  name: TableName,
  wanted: string[],
  mayAppend?: boolean,
): Promise<OpenTable> {
  const file = study?.files.tables[name];
  if (study && name === 'sensors') checkUnits(study, wanted);
  if (!study || !file)
    return {
      file: `${name}.csv`,
      columns: wanted,
      delimiter: ',',
      opening: [`${wanted.map(csvCell).join()}\n`],
    };
  if (!mayAppend) throw inTheWay(file);
  const { source, decimal, columns: places } = await study.table(name);
  const { header, headerRow, delimiter } = source;
  const columns = header.map(() => '');
  // Where a column has two names, such as REDCap's record_id, the study's own comes last.
  for (const [column, index] of places) columns[index] = column;
  const takesDecimals = delimiter === ',' && decimal !== ',';
  const isFit =
    name === 'sensors'
      ? takesDecimals && columns[0] === wanted[0] && columns[1] === wanted[1]
      : takesDecimals || name !== 'surveys';
  if (!delimiter || /\.gz$/i.test(file) || headerRow !== 1 || !isFit) throw cannotExtend(file);
  const added = wanted.filter((column) => !columns.includes(column));
  return {
    file: basename(file),
    columns: [...columns, ...added],
    delimiter,
    opening: widened(file, added, delimiter),
  };
}
