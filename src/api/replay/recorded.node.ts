// What replay needs of each person besides what a risk score does: their dates, hours and pauses.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { quote, UnlitError } from '../../core/errors.ts';
import { isoDate, MINUTE } from '../../core/time.ts';
import type { Histories } from '../../signals/risk/history.node.ts';
import { readMoments } from '../../study/records.node.ts';
import type { Row } from '../../study/row.ts';
import type { Study } from '../../study/study.node.ts';
import { openTable } from '../../study/table.node.ts';
import type { Habits, Recorded } from '../../trial/support/replay.ts';

/** Also as a spreadsheet writes it: 7:00 or 07:00:00. */
export function timeOfDayIn(text: string, name: string): string {
  const match = /^([01]?\d|2[0-3]):([0-5]\d)(:00)?$/.exec(text.trim());
  if (match) return `${match[1].padStart(2, '0')}:${match[2]}`;
  throw new UnlitError(
    'bad-input',
    `${quote(text)} in ${name} is not a time of day.`,
    'Write it as 07:30 or 23:00.',
  );
}

function hoursIn(cells: Record<string, string | undefined>): Partial<Habits> {
  return Object.fromEntries(
    ['wakes', 'sleeps'].flatMap((name) => (cells[name] ? [[name, timeOfDayIn(cells[name], name)]] : [])),
  );
}

/** The logs of a server's export. */
const LOGS: Record<string, (row: Row, time: number) => Partial<Habits>> = {
  settings: (row) => ({
    ...hoursIn(row.record()),
    ...(row.has('prompts') && { prompts: row.numeric('prompts') === 1 }),
  }),
  pauses: (row, time) => ({
    pause: { until: time + row.numeric('minutes') * MINUTE, why: row.choice('why', ['busy', 'driving']) },
  }),
};

async function changesIn({ path, roster }: Study): Promise<Map<string, Recorded['changes']>> {
  const changes = new Map<string, Recorded['changes']>();
  for (const [name, read] of Object.entries(LOGS)) {
    const file = ['csv', 'parquet'].map((type) => join(path, 'log', `${name}.${type}`)).find(existsSync);
    if (!file) continue;
    const table = await openTable(file, { required: ['participant', 'time'], optional: ['received'] });
    await readMoments(table, roster, ({ person, row, time }) => {
      const { wall, offset = 0 } = row.time('received');
      changes.set(person.id, [
        ...(changes.get(person.id) ?? []),
        { received: wall - offset, to: read(row, time) },
      ]);
    });
  }
  return changes;
}

/** Someone with no quit date is taken to have quit when their records begin. */
export async function recordedIn(
  { study, people }: Histories,
  usual: Pick<Habits, 'wakes' | 'sleeps'>,
): Promise<Recorded[]> {
  const changes = await changesIn(study);
  const cells = new Map(study.roster.sorted().map(({ id, baseline }) => [id, baseline]));
  return people.flatMap((history): Recorded[] => {
    const { id, facts, points, subject } = history;
    const own = (changes.get(id) ?? []).sort((a, b) => a.received - b.received);
    const times = [...facts.map(({ time }) => time), ...points, ...own.map(({ received }) => received)].sort(
      (a, b) => a - b,
    );
    if (times.length === 0) return [];
    const firstDay = subject.clock.day(own[0]?.received ?? times[0]);
    const habits = { ...usual, prompts: true, pause: null, ...hoursIn(cells.get(id) ?? {}) };
    const dates = { startDate: isoDate(firstDay), quitDate: isoDate(subject.quitDay ?? firstDay) };
    return [{ ...history, ...dates, habits, changes: own, span: [times[0], times[times.length - 1]] }];
  });
}
