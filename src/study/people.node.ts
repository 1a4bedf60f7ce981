import { basename } from 'node:path';
import { quote, UnlitError } from '../core/errors.ts';
import type { RunHooks } from '../core/progress.ts';
import { Clock, DAY, type Zone, type ZoneChange, zoneNamed } from '../core/time.ts';
import { parseSex, parseYesNo } from './cells.ts';
import { instantOf, type Participant, type Roster } from './roster.ts';
import type { Table } from './table.node.ts';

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

export async function readParticipants(
  table: Table,
  roster: Roster,
  onNote?: RunHooks['onNote'],
): Promise<number> {
  const firstRow = new Map<Participant, number>();
  const rows = await table.each((row) => {
    const person = roster.get(row.required('participant'));
    const baseline = row.record();
    const earlier = firstRow.get(person);
    if (earlier && JSON.stringify(baseline) !== JSON.stringify(person.baseline)) {
      const problem = `${quote(person.id)} is also in row ${earlier}, with other values.`;
      throw new UnlitError('bad-input', problem, 'Keep one row for each participant.');
    }
    firstRow.set(person, earlier ?? row.number);
    person.baseline = baseline;
    if (row.has('timezone')) person.clock = new Clock(zoneNamed(row.text('timezone')));
    if (row.has('quit_date')) person.quitDay = Math.floor(row.time('quit_date').wall / DAY);
    person.sex = parseSex(row.text('sex'));
    try {
      if (row.has('age')) person.age = row.numeric('age');
    } catch {
      onNote?.(
        `${basename(table.file)}, row ${row.number}: ${quote(row.text('age'))} is not a number, so this age is taken as unknown.`,
      );
    }
  });
  readPlaces(table, roster, onNote);
  roster.close(basename(table.file));
  return rows;
}

/** Each row moves a person to its zone from its time on. A time without an offset is in that zone. */
export async function readTravel(table: Table, roster: Roster): Promise<number> {
  const journeys = new Map<Participant, ZoneChange[]>();
  const rows = await table.each((row) => {
    const person = roster.get(row.required('participant'));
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
