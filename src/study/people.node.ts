import { quote, UnlitError } from '../core/errors.ts';
import type { RunHooks } from '../core/progress.ts';
import { Clock, DAY, type Zone, type ZoneChange, zoneNamed } from '../core/time.ts';
import { isMissing, parseSex, parseYesNo } from './cells.ts';
import { instantOf, type Participant, type Roster } from './roster.ts';
import type { Row } from './row.ts';
import type { Table } from './table.node.ts';

const OLDEST = 120;

function readPlaces({ columns }: Table, { people }: Roster, onNote: RunHooks['onNote']): void {
  for (const column of [...columns.keys()].filter((name) => name.startsWith('smokes_'))) {
    try {
      const answers = people.map(({ baseline }) => parseYesNo(baseline[column], column));
      for (const [index, { places }] of people.entries()) places[column] = answers[index];
    } catch {
      onNote?.(
        `The column ${quote(column)} is not yes or no throughout, so it is not taken as a smoking place.`,
      );
    }
  }
}

function ageIn(row: Row): number {
  try {
    return row.numeric('age');
  } catch {
    return Number.NaN;
  }
}

/** A person may have several rows, as REDCap gives them, so long as no two disagree. */
function merge(row: Row, table: Table, { id, baseline }: Participant, firstRow: number): void {
  for (const [name, text] of Object.entries(row.record())) {
    if (isMissing(baseline[name] ?? '')) baseline[name] = text || (baseline[name] ?? '');
    else if (
      !isMissing(text) &&
      text !== baseline[name] &&
      name !== 'participant' &&
      !table.bookkeeping.has(name)
    ) {
      const problem = `${quote(id)} is also in row ${firstRow}, with another value of ${quote(name)}.`;
      throw new UnlitError('bad-input', problem, 'Keep one row for each participant.');
    }
  }
}

export async function readParticipants(
  table: Table,
  roster: Roster,
  onNote?: RunHooks['onNote'],
): Promise<number> {
  const firstRow = new Map<Participant, number>();
  let sexIsCoded = false;
  const rows = await table.each((row) => {
    const person = roster.get(row.required('participant'));
    if (!firstRow.has(person)) firstRow.set(person, row.number);
    merge(row, table, person, firstRow.get(person) as number);
    if (row.has('timezone')) person.clock = new Clock(zoneNamed(row.text('timezone')));
    if (row.has('quit_date')) person.quitDay = Math.floor(row.time('quit_date').wall / DAY);
    person.sex ??= parseSex(row.text('sex'));
    sexIsCoded ||= /^\d/.test(row.text('sex'));
    const age = ageIn(row);
    if (age > 0 && age <= OLDEST) person.age = age;
    else if (row.has('age'))
      onNote?.(
        `${table.name}, row ${row.number}: ${quote(row.text('age'))} is not a number of years, so this age is taken as unknown.`,
      );
  });
  if (sexIsCoded)
    onNote?.(
      `${table.name} codes sex as numbers, which are taken as unknown. Write female or male, or map them with \`unlit import table --values\`.`,
    );
  readPlaces(table, roster, onNote);
  roster.close(table.name);
  return rows;
}

/** Each row moves a person to its zone from its time on. A time without an offset is in that zone. */
export async function readTravel(table: Table, roster: Roster): Promise<number> {
  const journeys = new Map<Participant, ZoneChange[]>();
  const rows = await table.each((row) => {
    const person = roster.get(row.required('participant'), table.name);
    const zone = zoneNamed(row.required('timezone'));
    const from = instantOf({ ...person, clock: new Clock(zone) }, row.time('time'));
    if (!journeys.has(person)) journeys.set(person, []);
    journeys.get(person)?.push({ from, zone });
  });
  for (const [person, changes] of journeys) {
    const home = person.clock;
    const earliest = changes.reduce((a, b) => (b.from < a.from ? b : a));
    const first: Zone = home ? (instant) => home.offsetAt(instant) : earliest.zone;
    person.clock = new Clock(first, changes);
  }
  return rows;
}
