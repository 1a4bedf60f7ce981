import { quote, UnlitError } from '../core/errors.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../core/time.ts';

export const DATE_ORDERS = ['day-first', 'month-first'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

export interface WrittenTime {
  wall: number;
  /** Milliseconds ahead of UTC, or undefined where the text does not say. */
  offset: number | undefined;
  dateOnly: boolean;
}

// Outside these years a time is a broken clock or a wrong unit.
export const EARLIEST = Date.UTC(1990, 0, 1);
export const LATEST = Date.UTC(2100, 0, 1);

const SPREADSHEET_EPOCH = Date.UTC(1899, 11, 30);
const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const EITHER_ORDER = /^(\d{1,2})[-/](\d{1,2})[-/](\d{4}|\d{2})(?!\d)/;
const DATES = [
  /^(?<year>\d{4})[-/.](?<month>\d{1,2}|[a-z]{3,9})[-/.](?<day>\d{1,2})/,
  /^(?<year>\d{4})(?<month>\d{2})(?<day>\d{2})/,
  /^(?<day>\d{1,2})\. ?(?<month>\d{1,2})\. ?(?<year>\d{4}|\d{2})/,
  /^(?<day>\d{1,2})(?:st|nd|rd|th|\.)?[-/ ]?(?<month>[a-z]{3,9})\.?[-/, ]*(?<year>\d{4}|\d{2})/,
  /^(?<month>[a-z]{3,9})\.?[- ](?<day>\d{1,2})(?:st|nd|rd|th)?[-, ]+(?<year>\d{4})/,
];
const TIME_OF_DAY =
  /^(?:t|:|,? (?:at )?)(?<hour>\d{1,2})[:.]?(?<minute>\d{2})(?:[:.]?(?<second>\d{2})(?:[.,](?<fraction>\d+))?)? ?(?:(?<half>[ap])\.?m\.?)? ?(?<utc>z|utc|gmt)?(?:(?<sign>[+-])(?<hours>\d{1,2}):?(?<minutes>\d{2})?)?$/;

function impossible(text: string): UnlitError {
  return new UnlitError(
    'bad-input',
    `${quote(text)} is not a possible time.`,
    'Write a real date and time between 1990 and 2099, such as 2024-05-01T14:30:00+01:00.',
  );
}

/** The order that a date such as 13/05/2024 proves; `either` if it proves none. */
export function dateOrderOf(text: string): DateOrder | 'either' | undefined {
  const match = EITHER_ORDER.exec(text.trim());
  if (!match) return undefined;
  if (Number(match[1]) > 12) return 'day-first';
  return Number(match[2]) > 12 ? 'month-first' : 'either';
}

function matchDate(text: string, order?: DateOrder): [Record<string, string>, string] | undefined {
  const either = EITHER_ORDER.exec(text);
  if (either) {
    const [matched, first, second, year] = either;
    const settled = order ?? dateOrderOf(text);
    if (settled === 'either' && Number(first) !== Number(second)) {
      throw new UnlitError(
        'bad-input',
        `In ${quote(text)} the day and the month could be swapped.`,
        'Pass --dates day-first or --dates month-first, or write dates as 2024-05-01.',
      );
    }
    const [day, month] = settled === 'month-first' ? [second, first] : [first, second];
    return [{ year, month, day }, text.slice(matched.length)];
  }
  for (const pattern of DATES) {
    const match = pattern.exec(text);
    if (match?.groups) return [match.groups, text.slice(match[0].length)];
  }
  return undefined;
}

function midnightOf({ year, month, day }: Record<string, string>): number {
  const monthIndex = /^\d/.test(month)
    ? Number(month) - 1
    : MONTHS.findIndex((name) => name.startsWith(month));
  const century = Number(year) < 90 ? 2000 : 1900;
  const date = new Date(Date.UTC(Number(year) + (year.length === 2 ? century : 0), monthIndex, +day));
  // Date rolls 30 February over into March.
  return date.getUTCMonth() === monthIndex ? date.getTime() : Number.NaN;
}

function fromCalendar(text: string, order?: DateOrder): WrittenTime | undefined {
  const matched = matchDate(text.toLowerCase().replace(/\s+/g, ' ').replace(WEEKDAY, ''), order);
  if (!matched) return undefined;
  const midnight = midnightOf(matched[0]);
  if (matched[1] === '') return { wall: midnight, offset: undefined, dateOnly: true };
  const parts = TIME_OF_DAY.exec(matched[1])?.groups;
  if (!parts) return undefined;
  const [hour, minute, second, hours, minutes] = ['hour', 'minute', 'second', 'hours', 'minutes'].map(
    (name) => Number(parts[name] ?? 0),
  );
  const hour24 = parts.half ? (hour % 12) + (parts.half === 'p' ? 12 : 0) : hour;
  const millisecond = Number((parts.fraction ?? '').padEnd(3, '0').slice(0, 3));
  const sinceMidnight = hour24 * HOUR + minute * MINUTE + second * SECOND + millisecond;
  const clockValid = sinceMidnight <= DAY && minute < 60 && second < 60 && !(parts.half && hour > 12);
  if (!clockValid || hours > 14 || minutes > 59) return undefined;
  const offset = hours * HOUR + minutes * MINUTE;
  return {
    wall: midnight + sinceMidnight,
    offset: parts.utc || parts.sign ? (parts.sign === '-' ? 0 - offset : offset) : undefined,
    dateOnly: false,
  };
}

/** The years allowed leave one reading of any number: its size tells its unit. */
function fromNumber(value: number): WrittenTime {
  if (value < 1e5) {
    const wall = SPREADSHEET_EPOCH + Math.round((value * DAY) / SECOND) * SECOND;
    return { wall, offset: undefined, dateOnly: Number.isInteger(value) };
  }
  const instant = [value * 1e3, value, value / 1e3, value / 1e6].find((ms) => ms < LATEST);
  // The margin keeps 1714533000.001 s from landing a hair under its millisecond.
  return { wall: Math.floor((instant ?? Number.NaN) + 1e-3), offset: 0, dateOnly: false };
}

/** Reads a time as people and programs write it. `order` settles dates such as 01/05/2024. */
export function parseTime(text: string, order?: DateOrder): WrittenTime {
  const isNumber = /^\d+([.,]\d+)?$/.test(text) && !/^\d{8}$/.test(text);
  const time = isNumber ? fromNumber(Number(text.replace(',', '.'))) : fromCalendar(text, order);
  if (!time || !(time.wall >= EARLIEST && time.wall < LATEST)) throw impossible(text);
  return time;
}
