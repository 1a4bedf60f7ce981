import { basename, relative } from 'node:path';
import { quote, UnlitError } from '../../../core/errors.ts';
import { writeFolder } from '../../../core/output.node.ts';
import type { RunHooks } from '../../../core/progress.ts';
import { counted } from '../../../core/text.ts';
import { hasMixed } from '../../sensors/plausibility.ts';
import { openStudy } from '../../study.node.ts';
import { knownColumns, type TableName } from '../../tables.ts';
import { parseUnits } from '../../units.ts';
import { cannotExtend, type OpenTable, openForRows, studyAt } from '../destination.node.ts';
import type { Importer, RecordsSummary } from '../importer.ts';
import { describeMapping, type Mapping, mappingFrom, type TableImportOptions } from './mapping.node.ts';
import { type Input, openInput, tableOf } from './origins.node.ts';
import { SensorCells } from './sensor-cells.node.ts';
import { filesIn } from './sources.node.ts';
import { Writer } from './writing.node.ts';

const MOST_LISTED_FILES = 10;

/** Says now what reading the study would stop at. */
async function noteGaps(
  out: string,
  people: Set<string>,
  isZoneless: boolean,
  { onNote }: RunHooks,
): Promise<void> {
  try {
    const { roster } = await openStudy(out);
    const zoneless = [...people].find((id) => !roster.get(id).clock && isZoneless);
    if (zoneless)
      onNote?.(
        `The times have no offset, and ${quote(zoneless)} has no time zone. Give one in the participants table or study.yaml, or import with --timezone.`,
      );
  } catch (error) {
    if (!(error instanceof UnlitError)) throw error;
    onNote?.(error.message);
  }
}

/** Where the rows go, and the rows that are there. */
async function destination(
  out: string,
  name: TableName,
  written: Set<string>,
  { append, dates }: Mapping & { append?: boolean },
  signal?: AbortSignal,
): Promise<OpenTable & { earlier?: Input }> {
  const study = await studyAt(out, signal);
  const wanted = new Set([...knownColumns(name).filter((column) => written.has(column)), ...written]);
  const table = await openForRows(study, name, [...wanted], append);
  const file = study?.files.tables[name];
  if (!file) return table;
  const earlier = await openInput(file, name, { dates: study.settings.dates ?? dates }, signal);
  if (table.delimiter !== ',' || earlier.table.decimal === ',') throw cannotExtend(file);
  return { ...table, earlier };
}

/** A researcher's own table, or a folder of them, as one table of the study. */
export const importOwnTable: Importer<TableImportOptions, RecordsSummary> = async (
  source,
  out,
  options,
  hooks,
) => {
  const mapping = await mappingFrom(options);
  const { files, others } = await filesIn(source, out);
  const name = await tableOf(files[0], mapping);
  // Several files are opened once for their columns and again for their rows, so that few are held.
  const first = await openInput(files[0], name, mapping, hooks.signal);
  const opened = async (file: string): Promise<Input> =>
    file === files[0] ? first : openInput(file, name, mapping, hooks.signal);
  const [written, changes] = [new Set<string>(), new Set<string>()];
  for (const file of files) {
    const input = await opened(file);
    for (const column of input.origins.keys()) written.add(column);
    for (const change of input.changes) changes.add(change);
  }
  const { file, columns, opening, earlier } = await destination(out, name, written, mapping, hooks.signal);

  const target = { name, out };
  const units = parseUnits(mapping.tableUnits);
  const sensors = name === 'sensors' ? new SensorCells(units, columns) : undefined;
  for (const own of sensors && hasMixed(units) ? files : [])
    await new Writer(target, columns).passOver(await opened(own), mapping, sensors);
  sensors?.settle();
  const writer = new Writer(target, columns);
  if (earlier) await writer.passOver(earlier, { timezone: mapping.timezone });

  const read: [file: string, rows: number][] = [];
  const converted = [...changes, ...describeMapping(mapping)];
  async function* lines(): AsyncGenerator<Uint8Array | string> {
    yield* opening;
    for (const [index, own] of files.entries()) {
      const before = writer.rowsRead;
      yield* writer.lines(await opened(own), mapping, sensors);
      read.push([relative(source, own) || basename(own), writer.rowsRead - before]);
      hooks.onProgress?.((index + 1) / files.length);
    }
    writer.refuseIfUseless(source);
    converted.push(...(sensors?.finish(source) ?? []));
  }
  await writeFolder(out, { [file]: lines() }, hooks.signal);
  if (knownColumns(name)[0] === 'participant')
    await noteGaps(out, writer.people, writer.times.zoneless, hooks);
  return {
    people: writer.people.size,
    read: Object.fromEntries(
      read.length > MOST_LISTED_FILES ? [[counted(read.length, 'file'), writer.rowsRead]] : read,
    ),
    converted,
    remarks: { ...writer.remarks, ...(others > 0 && { 'other files skipped, as no tables': others }) },
    written: { [file]: writer.rowsWritten },
  };
};
