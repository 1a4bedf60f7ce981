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
/** SPSS counts seconds from the eve of the Gregorian calendar. */
const SPSS_EPOCH = Date.UTC(1582, 9, 14);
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
const PLAIN_ISO =
  /^\d{4}-\d\d-\d\d[T ]([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{3,})?(Z|[+-](0\d|1[0-4]):[0-5]\d)?$/;
const NUMBER = /^(?!\d{8}$)\d+(?:[.,](\d+))?(e\+?\d+)?$/i;

const REMEDIES: [RegExp, string][] = [
  [
    /^#+$|^\d\d:\d\d[.,]\d$/,
    'A spreadsheet saved only what it showed. Go back to the original file, or save the workbook as xlsx.',
  ],
  [/^\d\d?:\d\d/, 'It has no date. `unlit import table` joins a column of dates to one of times.'],
  [
    /^\d{1,7}([.,]\d+)?$/,
    'If it counts from the start of a recording, use `unlit import table` with --start and --time-unit.',
  ],
  [
    /:\d\d [A-Z]{3,5}$/,
    'One abbreviation can name several zones. Write the offset, such as +01:00, or leave it out and pass --timezone.',
  ],
  [/^/, 'Write a real date and time between 1990 and 2099, such as 2024-05-01T14:30:00+01:00.'],
];

function impossible(text: string, order?: DateOrder): UnlitError {
  const own = dateOrderOf(text);
  const remedy =
    order && own && own !== 'either' && own !== order
      ? `The table’s dates are read ${order}, going by --dates, study.yaml or its other rows. Write them all in one order.`
      : (REMEDIES.find(([pattern]) => pattern.test(text))?.[1] ?? '');
  return new UnlitError('bad-input', `${quote(text)} is not a possible time.`, remedy);
}

/** Six digits of an epoch time leave it open by hours. */
export function isCoarseEpoch(text: string): boolean {
  return /^[1-9]([.,]\d{1,5})?e\+(09|1\d)$/i.test(text);
}

/** A spreadsheet writes a capital E. R writes a small one, and only where no digit is lost. */
export function isRoundedEpoch(text: string): boolean {
  return text.includes('E') && isCoarseEpoch(text);
}

export function roundedEpoch(text: string): UnlitError {
  return new UnlitError(
    'bad-input',
    `The time ${quote(text)} has been rounded by hours or more, as a spreadsheet does when it saves a long number.`,
    'Go back to the original file, or format the column as a number with no decimals before saving.',
  );
}

/** The order that a date such as 13/05/2024 proves; `either` if it proves none. */
export function dateOrderOf(text: string): DateOrder | 'either' | undefined {
  const match = EITHER_ORDER.exec(text.trim().toLowerCase().replace(WEEKDAY, ''));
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
        'Pass --dates day-first or --dates month-first (in study.yaml, `dates: day-first`), or write dates as 2024-05-01.',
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

function twoDigits(text: string, at: number): number {
  return 10 * text.charCodeAt(at) + text.charCodeAt(at + 1) - 11 * 48;
}

const lastDay = { date: '?', midnight: 0 };

/** What `fromCalendar` would give, ten times as fast. */
function fromPlainIso(text: string): WrittenTime {
  if (!text.startsWith(lastDay.date)) {
    lastDay.date = text.slice(0, 10);
    lastDay.midnight = midnightOf({
      year: text.slice(0, 4),
      month: text.slice(5, 7),
      day: text.slice(8, 10),
    });
  }
  const hoursAndMinutes = (at: number): number =>
    twoDigits(text, at) * HOUR + twoDigits(text, at + 3) * MINUTE;
  const millisecond = text[19] === '.' ? 10 * twoDigits(text, 20) + text.charCodeAt(22) - 48 : 0;
  const wall = lastDay.midnight + hoursAndMinutes(11) + twoDigits(text, 17) * SECOND + millisecond;
  const sign = text[text.length - 6];
  const ahead = sign === '+' || sign === '-' ? hoursAndMinutes(text.length - 5) : undefined;
  const offset = text.endsWith('Z') ? 0 : sign === '-' ? 0 - Number(ahead) : ahead;
  return { wall, offset, dateOnly: false };
}

/** An epoch time in seconds to nanoseconds. The years allowed leave one reading: its size tells its unit. */
function epochInstant(value: number, text: string): number {
  // By its digits where it has them all, since a double does not hold a nanosecond.
  const [, seconds, fraction] = /^(\d{10})(?:[.,](?=\d)|(?=(?:\d{3}){0,3}$))(\d*)$/.exec(text) ?? [];
  if (seconds) return Number(seconds + fraction.padEnd(3, '0').slice(0, 3));
  const instant = [value * 1e3, value, value / 1e3, value / 1e6].find((ms) => ms < LATEST);
  // The margin keeps 914533000.001 s from landing a hair under its millisecond.
  return Math.floor((instant ?? Number.NaN) + 1e-3);
}

/** A fraction of a day is rarely exact, so it is the nearest second unless its digits rule that out. */
function fromSpreadsheet(days: number, decimals: number): WrittenTime {
  const exact = days * DAY;
  const second = Math.round(exact / SECOND) * SECOND;
  const isSecond = Math.abs(exact - second) <= Math.max(1, DAY / 10 ** decimals);
  const wall = SPREADSHEET_EPOCH + (isSecond ? second : Math.round(exact));
  return { wall, offset: undefined, dateOnly: Number.isInteger(days) };
}

function fromNumber([text, decimals = '', exponent]: RegExpExecArray): WrittenTime {
  if (isRoundedEpoch(text)) throw roundedEpoch(text);
  const value = Number(text.replace(',', '.'));
  if (value < 1e5) return fromSpreadsheet(value, decimals.length - Number(exponent?.slice(1) ?? 0));
  const wall = SPSS_EPOCH + Math.round(value * SECOND);
  if (wall >= EARLIEST && wall < LATEST) return { wall, offset: undefined, dateOnly: wall % DAY === 0 };
  return { wall: epochInstant(value, text), offset: 0, dateOnly: false };
}

function fromAnyOther(text: string, order?: DateOrder): WrittenTime | undefined {
  const number = NUMBER.exec(text);
  return number ? fromNumber(number) : fromCalendar(text, order);
}

/** Reads a time as people and programs write it. `order` settles dates such as 01/05/2024. */
export function parseTime(text: string, order?: DateOrder): WrittenTime {
  const time = PLAIN_ISO.test(text) ? fromPlainIso(text) : fromAnyOther(text, order);
  if (!time || !(time.wall >= EARLIEST && time.wall < LATEST)) throw impossible(text, order);
  return time;
}
