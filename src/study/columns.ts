// What a header means: which column is which, and which are only the exporting program's own.
import { type Place, quote, UnlitError } from '../core/errors.ts';
import { allOf } from '../core/text.ts';
import { columnName } from './cells.ts';
import type { HeaderScore } from './formats/source.ts';
import type { TableSpec } from './tables.ts';

const MOST_LISTED = 40;
/** Row numbers, as R and pandas name them when they read a file back, and SPSS's filter. */
const NUMBERING = /^(x|_1|unnamed:_\d+|filter_\$)$/;
/** In a raw export and in one with labels. */
const OF_REDCAP =
  /^(redcap_.*|.*_complete|complete\?|event_name|repeat_instrument|repeat_instance|survey_identifier|data_access_group)$/;
const REDCAP_NAMES = { participant: /^record_id$/, time: /_timestamp$/ };

export interface Columns {
  /** From each column's plain name to its position. */
  columns: ReadonlyMap<string, number>;
  /** The names of those that the exporting program added. */
  bookkeeping: ReadonlySet<string>;
  isRedcap: boolean;
  /** In a table of people from REDCap, the position that numbers the rows of repeated forms. */
  instance: number | undefined;
}

export function headerScore({ required, optional }: TableSpec): HeaderScore {
  const known = new Set([...required, ...optional, 'record_id']);
  return (cells) => cells.filter((cell) => cell.length < 500 && known.has(columnName(cell))).length;
}

/** A file's columns, for a message. */
export function listed(header: readonly string[]): string {
  const names = header.map((name) => name.trim()).filter(Boolean);
  const more = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : '';
  return names.slice(0, MOST_LISTED).map(quote).join(', ') + more || 'no header';
}

export function findColumns(header: readonly string[], spec: TableSpec, place: Place): Columns {
  const names = header.map(columnName);
  const columns = new Map(names.flatMap((name, index) => (name ? [[name, index]] : [])));
  const isRedcap =
    names.some((name) => /^(redcap_|complete\?$)/.test(name)) ||
    (names[0] === 'record_id' && names.some((name) => name.endsWith('_complete')));
  const known = [...spec.required, ...spec.optional];
  for (const [name, spelling] of Object.entries(isRedcap ? REDCAP_NAMES : {})) {
    const found = names.filter((own) => spelling.test(own));
    if (known.includes(name) && !columns.has(name) && found.length === 1)
      columns.set(name, names.indexOf(found[0]));
  }
  const absent = spec.required.filter((name) => !columns.has(name));
  // JSON Lines has no header, so an empty file is an empty table.
  if (absent.length > 0 && (names.length > 0 || place.row))
    throw new UnlitError(
      'bad-input',
      `There is no column ${allOf(absent.map(quote))} (found ${listed(header)}).`,
      `Name the columns ${allOf(spec.required)} in the header, or map your own names with \`unlit import table\`.`,
      place,
    );
  const twice = known.find((name) => names.indexOf(name) !== names.lastIndexOf(name));
  if (twice)
    throw new UnlitError(
      'bad-input',
      `The column ${quote(twice)} appears twice.`,
      'Remove or rename one.',
      place,
    );
  const bookkeeping = names.filter((name) => NUMBERING.test(name) || (isRedcap && OF_REDCAP.test(name)));
  const instance = spec.isOfPeople
    ? (columns.get('redcap_repeat_instance') ?? columns.get('repeat_instance'))
    : undefined;
  return { columns, bookkeeping: new Set(bookkeeping), isRedcap, instance };
}
