import { quote, UnlitError } from '../../../core/errors.ts';
import { Clock, DAY, isoDate, isoTime, SECOND, zoneNamed } from '../../../core/time.ts';
import { columnName, parseNumber } from '../../cells.ts';
import type { Row, TableLayout } from '../../row.ts';
import type { Table } from '../../table.node.ts';
import { EARLIEST, LATEST, parseTime, type WrittenTime } from '../../times.ts';
import { type Mapping, TIME_UNITS } from './mapping.node.ts';
import type { Origin } from './origins.node.ts';

const ANY_DAY = Date.UTC(2000, 0, 1);

export interface TimesSeen {
  zoneless: boolean;
  timeOfDay: boolean;
}

function isoWithOffset(instant: number, offset: number): string {
  if (offset === 0) return isoTime(instant);
  const length = new Date(Math.abs(offset)).toISOString().slice(11, 16);
  return isoTime(instant + offset).replace('Z', `${offset < 0 ? '-' : '+'}${length}`);
}

/** The time of day may be a fraction of a day, or have the date from which a spreadsheet counts before it. */
function joined(
  [date, clock, ...rest]: string[],
  { dateOrder }: TableLayout,
  isDotted: boolean,
): WrittenTime {
  const midnight = Math.floor(parseTime(date, dateOrder).wall / DAY) * DAY;
  const isFraction = !isDotted && /^(0|0?[.,]\d{3,}|0[.,]\d+)$/.test(clock);
  try {
    const { wall, offset } = isFraction
      ? {
          wall: ANY_DAY + Math.round((Number(clock.replace(',', '.')) * DAY) / SECOND) * SECOND,
          offset: undefined,
        }
      : parseTime(`2000-01-01 ${clock.replace(/^\S*[-/]\S+[ T](?=\d)/, '')}${rest.join('')}`);
    return { wall: midnight + wall - ANY_DAY, offset, dateOnly: false };
  } catch {
    throw new UnlitError(
      'bad-input',
      `${quote(clock)} is not a time of day.`,
      'Write it as 14:30, 14:30:05 or 2:30 PM.',
    );
  }
}

/** Whether the column has times of day such as 9.30. Then 0.30 is one too, and no fraction of a day. */
function hasDottedTimes({ columns, sample }: Table, column: string): boolean {
  const at = columns.get(column) ?? -1;
  return sample.some((cells) => /^(0?[1-9]|[12]\d)\.\d\d$/.test(cells[at]?.trim() ?? ''));
}

/** Writes a time in ISO 8601, with an offset wherever the file or `timezone` gives one. */
export function timeCell(
  column: string,
  { parts }: Origin,
  layout: Table,
  mapping: Mapping,
  seen: TimesSeen,
): (texts: string[], row: Row) => string {
  const clock = mapping.timezone === undefined ? undefined : new Clock(zoneNamed(mapping.timezone));
  const { start, timeUnit = start && 's' } = column === 'time' ? mapping : {};
  const instantOf = ({ wall, offset }: WrittenTime): number | undefined =>
    offset === undefined ? clock?.instant(wall) : wall - offset;
  const written = (instant: number, offset = 0): string =>
    isoWithOffset(instant, clock && offset === 0 ? clock.offsetAt(instant) : offset);

  const counted = (text: string, row: Row, unit: keyof typeof TIME_UNITS): string => {
    const startColumn = start && layout.columns.has(columnName(start)) && columnName(start);
    const from = start ? (startColumn ? row.time(startColumn) : parseTime(start, mapping.dates)) : undefined;
    const origin = from ? instantOf(from) : 0;
    if (origin === undefined)
      throw new UnlitError(
        'bad-input',
        'The start has no offset.',
        'Pass --timezone, or end it with its offset (Z or +01:00).',
      );
    const instant = origin + Math.round(parseNumber(text, column, layout.decimal) * TIME_UNITS[unit]);
    if (instant >= EARLIEST && instant < LATEST) return written(instant, from?.offset);
    const problem = `${quote(text)} ${unit} after ${start ? 'the start' : '1970'} is not between 1990 and 2099.`;
    throw new UnlitError('bad-input', problem, 'Correct --time-unit or --start.');
  };

  const isDotted = parts.length > 1 && hasDottedTimes(layout, parts[1]);
  return (texts, row) => {
    if (timeUnit) {
      seen.timeOfDay = true;
      return counted(texts[0], row, timeUnit);
    }
    const time = texts.length > 1 ? joined(texts, layout, isDotted) : parseTime(texts[0], layout.dateOrder);
    const date = (): string => isoDate(Math.floor(time.wall / DAY));
    if (column === 'quit_date') return date();
    seen.timeOfDay ||= column === 'time' && !time.dateOnly;
    const instant = instantOf(time);
    if (instant !== undefined) return written(instant, time.offset);
    seen.zoneless = true;
    return time.dateOnly ? date() : isoTime(time.wall).slice(0, -1);
  };
}
