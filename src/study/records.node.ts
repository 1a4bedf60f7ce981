import { quote, UnlitError } from '../core/errors.ts';
import { EVENT_KINDS, type ReportedEvent, TRIGGERS } from '../core/records.ts';
import { instantOf, type Participant, type Roster } from './roster.ts';
import type { Row } from './row.ts';
import type { Table } from './table.node.ts';

export interface TableTally {
  rows: number;
  /** The earliest and latest instant; infinite where the table has no times. */
  first: number;
  last: number;
}

export function emptyTally(): TableTally {
  return { rows: 0, first: Number.POSITIVE_INFINITY, last: Number.NEGATIVE_INFINITY };
}

export function widen(tally: TableTally, time: number): void {
  if (time < tally.first) tally.first = time;
  if (time > tally.last) tally.last = time;
}

export interface TimedRecord {
  row: Row;
  person: Participant;
  time: number;
  received: number;
}

/** Checks and visits each row of a table that has a participant and a time. */
export async function readTimed(
  table: Table,
  roster: Roster,
  visit: (record: TimedRecord) => void,
): Promise<TableTally> {
  const tally = emptyTally();
  tally.rows = await table.each((row) => {
    const person = roster.get(row.required('participant'), table.name);
    const time = instantOf(person, row.time('time'));
    const received = row.has('received') ? instantOf(person, row.time('received')) : time;
    if (row.has('trigger')) row.choice('trigger', TRIGGERS);
    widen(tally, time);
    visit({ row, person, time, received: Math.max(time, received) });
  });
  return tally;
}

/** The same for a table whose times of day matter, so that dates alone are not taken as midnight. */
export async function readMoments(
  table: Table,
  roster: Roster,
  visit: (record: TimedRecord) => void,
): Promise<TableTally> {
  let firstRow: number | undefined;
  let hasTimeOfDay = false;
  const tally = await readTimed(table, roster, (record) => {
    firstRow ??= record.row.number;
    hasTimeOfDay ||= !record.row.time('time').dateOnly;
    visit(record);
  });
  if (firstRow && !hasTimeOfDay) {
    const remedy =
      'Put date and time of day together in the time column, such as 2024-05-01 14:30. `unlit import table` joins two columns.';
    throw new UnlitError('bad-input', 'The rows have dates but no times of day.', remedy, {
      file: table.file,
      row: firstRow,
    });
  }
  return tally;
}

export function levelOf(row: Row): number | undefined {
  if (!row.has('level')) return undefined;
  const level = row.numeric('level');
  if (Number.isInteger(level) && level >= 1 && level <= 5) return level;
  const problem = `The level ${quote(row.text('level'))} is not on the scale.`;
  throw new UnlitError(
    'bad-input',
    problem,
    'Use a whole number from 1 to 5, or leave it empty. `unlit import table --values` maps another scale.',
  );
}

/** Gives each person their events. A repeated row counts once, from when it first arrived. */
export async function readEvents(table: Table, roster: Roster): Promise<TableTally> {
  const seen = new Map<string, ReportedEvent>();
  const tally = await readMoments(table, roster, ({ row, person, time, received }) => {
    const event = { time, received, event: row.choice('event', EVENT_KINDS), level: levelOf(row) };
    const key = `${person.index} ${time} ${event.event} ${event.level}`;
    const earlier = seen.get(key);
    if (earlier) earlier.received = Math.min(earlier.received, received);
    else {
      seen.set(key, event);
      person.events.push(event);
    }
  });
  for (const person of roster.people) person.events.sort((a, b) => a.time - b.time);
  return tally;
}
