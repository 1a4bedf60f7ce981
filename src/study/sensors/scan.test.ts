import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { folderWith } from '../../../e2e/support/files.ts';
import { zoneNamed } from '../../core/time.ts';
import { Roster } from '../roster.ts';
import { openTable } from '../table.node.ts';
import { TABLES } from '../tables.ts';
import { parseTime } from '../times.ts';
import { emptyReadings, NO_OFFSET } from './batch.ts';
import { scanLines } from './line-scanner.ts';
import { readReadings } from './readings.node.ts';
import { scanDelimited } from './scan-delimited.node.ts';

const START = Date.UTC(2024, 4, 13);
const layout = {
  columns: new Map([
    ['time', 0],
    ['acc_x', 1],
    ['participant', 2],
    ['trigger', 3],
  ]),
  width: 4,
  delimiter: ',',
  decimal: '.',
};
const SUFFIXES = { Z: 0, '+02:00': 7_200_000, '-02:00': -7_200_000, '': NO_OFFSET };
const TRIGGER_BITS = { '': 0, random: 1, report: 4 };

test('the byte scanner reads what Date and Number read', () => {
  const row = fc.record({
    wall: fc.integer({ min: START, max: START + 7_200_000 }),
    suffix: fc.constantFrom('Z', 'Z', 'Z', ...Object.keys(SUFFIXES)),
    value: fc.oneof(
      fc.integer({ min: -1e8, max: 1e8 }).map((n) => n / 1000),
      fc.double({ min: -1e6, max: 1e6, noNaN: true }),
    ),
    id: fc.constantFrom('a', 'ab', 'é'),
    trigger: fc.constantFrom(...Object.keys(TRIGGER_BITS)),
  });
  fc.assert(
    fc.property(fc.array(row, { maxLength: 30 }), fc.constantFrom('', '"'), (rows, quote) => {
      const lines = rows.map(({ wall, suffix, value, id, trigger }) =>
        [
          `${quote}${new Date(wall).toISOString().replace('Z', suffix)}${quote}`,
          value,
          quote + id + quote,
          `${trigger}\n`,
        ].join(),
      );
      const batch = scanLines(layout, new TextEncoder().encode(lines.join('')), emptyReadings(layout, 30));
      expect(batch.count).toBe(rows.length);
      rows.forEach(({ wall, suffix, value, id, trigger }, i) => {
        const found = [
          batch.time[i],
          batch.offset[i],
          batch.channels[0][i],
          batch.ids[batch.person[i]],
          batch.trigger[i],
        ];
        expect(found).toEqual([
          wall,
          SUFFIXES[suffix],
          Math.fround(Number(`${value}`)),
          id,
          TRIGGER_BITS[trigger],
        ]);
      });
    }),
    { numRuns: 300 },
  );
});

test('the byte scanner reads an epoch time in any unit to its millisecond', () => {
  const spellings = [
    (ms) => ms / 1000,
    (ms) => `${(ms / 1000).toFixed(3)}999`,
    String,
    (ms) => `${ms}999`,
    (ms) => `${ms}999999`,
  ];
  fc.assert(
    fc.property(fc.integer({ min: START, max: START + 1e11 }), (instant) => {
      const bytes = new TextEncoder().encode(spellings.map((spell) => `${spell(instant)},NA,a,\n`).join(''));
      const { time, channels } = scanLines(layout, bytes, emptyReadings(layout, 5));
      const expected = spellings.map(() => instant);
      expect([[...time], spellings.map((spell) => parseTime(`${spell(instant)}`).wall)]).toEqual([
        expected,
        expected,
      ]);
      expect(channels[0].every(Number.isNaN)).toBe(true);
    }),
  );
});

test('a file large enough for threads is read whole, and a bad row in it is found', async () => {
  const count = 70_000;
  const lines = Array.from(
    { length: count },
    (_, i) => `p${i >> 14},${new Date(START + i * 1000).toISOString()},${i},${'x'.repeat(440)}`,
  );
  const open = (rows) =>
    openTable(
      join(folderWith({ 'sensors.csv': `participant,time,light,note\n${rows.join('\n')}` }), 'sensors.csv'),
      TABLES.sensors,
    );
  let [next, wrong] = [0, 0];
  for await (const { count: rows, ids, person, time, channels } of scanDelimited(await open(lines), ',')) {
    for (let i = 0; i < rows; i++, next++) {
      if (ids[person[i]] !== `p${next >> 14}` || time[i] !== START + next * 1000 || channels[9][i] !== next)
        wrong++;
    }
  }
  expect([next, wrong]).toEqual([count, 0]);
  await expect(
    readReadings(await open(lines.with(20_000, 'p1,never,1,')), new Roster(), () => {}),
  ).rejects.toThrow('row 20002: "never"');
});

test('the quick readers need no help with offsets, epochs or local times around a clock change', async () => {
  const times = {
    '2024-03-31T01:59:59.5': '2024-03-31T00:59:59.5Z',
    '2024-03-31 02:30:00': '2024-03-31T01:30Z',
    '2024-03-31 03:00:01': '2024-03-31T01:00:01Z',
    '2024-05-13T10:00:00.25-03:30': '2024-05-13T13:30:00.25Z',
    '2024-05-13T10:00:00+00:45': '2024-05-13T09:15Z',
    1715610600: '2024-05-13T14:30Z',
    '1715610600250999999': '2024-05-13T14:30:00.25Z',
  };
  const rows = Object.keys(times).map((time, light) => ({
    participant: `p${light % 2}`,
    time,
    light,
  }));
  const folder = folderWith({
    'a.csv': [Object.keys(rows[0]), ...rows.map(Object.values)].join('\n'),
    'a.jsonl': rows.map((row) => JSON.stringify(row)).join('\n'),
  });
  for (const name of ['a.csv', 'a.jsonl']) {
    const found = [];
    const accept = ({ count, time, person, channels }) => {
      for (let row = 0; row < count; row++) found[channels[9][row]] = [person[row], time[row]];
    };
    const table = await openTable(join(folder, name), TABLES.sensors);
    await readReadings(table, new Roster(zoneNamed('Europe/Berlin')), accept, {
      onRestart: expect.unreachable,
    });
    expect(found).toEqual(Object.values(times).map((time, row) => [row % 2, Date.parse(time)]));
  }
});

test('every reader gives the same arrivals, and only when asked', async () => {
  const rows = (zone) =>
    ['10:05:00', '10:05:00', '', '11:00:30'].map((received, light) => ({
      participant: 'a',
      time: `2025-05-01T10:00:0${light}Z`,
      light,
      received: received && `2025-05-01T${received}${zone}`,
    }));
  const csv = (zone) => [Object.keys(rows(zone)[0]), ...rows(zone).map(Object.values)].join('\n');
  const jsonl = rows('Z').map((row) => JSON.stringify(row));
  const files = { 'quick.csv': csv('Z'), 'local.csv': csv(''), 'columns.jsonl': jsonl.join('\n') };
  const folder = folderWith(files);
  const arrivalsIn = async (name, withArrivals) => {
    const found = [];
    const accept = ({ count, received, channels }) => {
      for (let row = 0; row < count; row++) found[channels[9][row]] = received?.[row];
    };
    await readReadings(await openTable(join(folder, name), TABLES.sensors), new Roster(() => 0), accept, {
      withArrivals,
    });
    return found;
  };
  for (const name of Object.keys(files))
    expect(await arrivalsIn(name, true)).toEqual(rows('Z').map(({ received }) => Date.parse(received)));
  expect(await arrivalsIn('quick.csv', false)).toEqual(rows('Z').map(() => undefined));
});
