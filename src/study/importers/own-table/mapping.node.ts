// How a researcher's own table corresponds to one of a study's, from options or a YAML file.
import { z } from 'zod';
import { quote, UnlitError } from '../../../core/errors.ts';
import { parseOptions } from '../../../core/options.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../../core/time.ts';
import { columnName } from '../../cells.ts';
import { readOptions } from '../../options.ts';
import { TABLE_NAMES } from '../../tables.ts';
import { parseUnits } from '../../units.ts';
import { readYaml } from '../../yaml.node.ts';

export const TIME_UNITS = { ns: 1e-6, us: 1e-3, ms: 1, s: SECOND, min: MINUTE, h: HOUR, d: DAY };

const text = z.union([z.string().trim(), z.number().transform(String)], 'Give text or a number');
const byColumn = <Value extends z.ZodType>(value: Value) =>
  z.record(z.string().min(1).overwrite(columnName), value);

const mapping = readOptions.extend({
  /** By default the one that the file's name or its columns show. */
  table: z.enum(TABLE_NAMES).optional(),
  /** For each of the study's columns, yours. `a+b` joins a date and a time of day, or adds numbers. */
  columns: byColumn(z.string().trim().min(1, 'Name a column')).optional(),
  /** One value for every row. `{file}` and `{folder}` stand for those names. */
  set: byColumn(text).optional(),
  /** Short for `set.participant`. */
  participant: z.string().trim().min(1).optional(),
  /** For each of the study's columns, what your values stand for. */
  values: byColumn(z.record(z.string(), text)).optional(),
  /** Your codes for a missing value. */
  missing: z.array(text).optional(),
  /** Of a `time` that is a number. */
  timeUnit: z.enum(Object.keys(TIME_UNITS) as [keyof typeof TIME_UNITS]).optional(),
  /** What `time` counts from: a time, or a column that holds one. */
  start: text.optional(),
});

const options = mapping.extend({
  /** A YAML file with any of the keys above. The options override it. */
  mapping: z.string().min(1).optional(),
  /** Adds to the study's table, if it has one. */
  append: z.boolean().optional(),
});

export type TableImportOptions = z.input<typeof options>;
export type Mapping = z.output<typeof mapping>;

async function readMapping(file: string): Promise<Mapping> {
  // Every value stays text, or 007 would become 7.
  const written = Object.entries(Object(await readYaml(file, 'Correct it.', 'failsafe')));
  const keys = written.map(([key, value]) => [
    key.replace(/[_-](\w)/g, (_, letter) => letter.toUpperCase()),
    value,
  ]);
  const { data, error } = mapping.safeParse(Object.fromEntries(keys));
  if (data) return data;
  const [{ path, message }] = error.issues;
  throw new UnlitError('bad-input', `${path.join('.') || 'The file'}: ${message}.`, 'Correct it.', { file });
}

export async function mappingFrom(given: TableImportOptions): Promise<Mapping & { append?: boolean }> {
  const { mapping: file, ...stated } = parseOptions(options, given);
  const layers = [file ? await readMapping(file) : {}, stated];
  const defined = layers.flatMap(Object.entries).filter(([, value]) => value !== undefined);
  const merged = { columns: {}, set: {}, values: {} } as Required<
    Pick<Mapping, 'columns' | 'set' | 'values'>
  >;
  for (const { columns, set, participant, values } of layers) {
    for (const name of Object.keys(columns ?? {})) delete merged.set[name];
    Object.assign(merged.columns, columns);
    Object.assign(merged.set, set, participant && { participant });
    Object.assign(merged.values, values);
  }
  for (const name of Object.keys(merged.set)) delete merged.columns[name];
  return { ...Object.fromEntries(defined), ...merged };
}

/** What it changes besides names and the sensors' units. */
export function describeMapping({
  values = {},
  missing,
  timeUnit,
  start,
  timezone,
  tableUnits,
}: Mapping): string[] {
  const meanings = Object.entries(values).map(
    ([column, own]) =>
      `${column}: ${Object.entries(own)
        .map(([code, meaning]) => `${quote(code)} as ${meaning || 'missing'}`)
        .join(', ')}`,
  );
  return [
    ...meanings,
    missing?.length && `${missing.map(quote).join(', ')} as missing`,
    (timeUnit || start) && `time from ${timeUnit ?? 's'} since ${start ? quote(start) : '1970'}`,
    timezone && `times with no offset taken to be in ${timezone}`,
    parseUnits(tableUnits).probability?.name === 'percent' && 'probability from percent',
  ].filter((line) => typeof line === 'string' && line !== '') as string[];
}
