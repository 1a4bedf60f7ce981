import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import writeXlsx from 'write-excel-file/node';
import { folderWith, read } from '../../../../e2e/support/files.ts';
import { importStudy } from '../../../api/import.node.ts';
import { OWN_TABLES } from '../../../cli/import-table-flags.node.ts';

/** `source` is a file's text, or files by name of which `from` is imported. */
async function imported(source, options, from = 'mine.csv') {
  const folder = folderWith(typeof source === 'string' ? { 'mine.csv': source } : source);
  const [out, notes] = [join(folder, 'study'), []];
  const mapping = options.mapping && join(folder, options.mapping);
  const summary = await importStudy('table', join(folder, from), {
    ...options,
    mapping,
    out,
    onNote: (note) => notes.push(note),
  });
  const [file] = Object.keys(summary.written);
  return { ...summary, notes, out, lines: read(out, file).trim().split('\n') };
}

const DIARY = `Quit diary
ID;Datum;Uhrzeit;Was;Stärke;Gewicht;Notiz
007;01/05/2024;14:30;1;-99;70,5;=SUM(A1)
007;01/05/2024;14:30;1;-99;70,5;=SUM(A1)
8;02/01/2024;0,25;2,00;4;-1,5;"a; b, c"
8;;;1;;;
8;03/01/2024;9:00;9;;;
`;
const DIARY_OPTIONS = {
  columns: { participant: 'ID', time: 'Datum + Uhrzeit', event: 'Was', level: 'Stärke' },
  values: { event: { 1: 'smoke', 2: 'craving', 9: '' } },
  missing: [-99],
  dates: 'day-first',
  timezone: 'Europe/Berlin',
};

test('names, codes and separate dates and times become a study’s table, and each row is accounted for', async () => {
  expect(await imported(DIARY, DIARY_OPTIONS)).toMatchObject({
    lines: [
      'participant,time,event,level,gewicht,notiz',
      `007,2024-05-01T14:30:00+02:00,smoke,,70.5,"'=SUM(A1)"`,
      '8,2024-01-02T06:00:00+01:00,craving,4,-1.5,"a; b, c"',
    ],
    people: 2,
    read: { 'mine.csv': 5 },
    converted: expect.arrayContaining(['time from "Datum" + "Uhrzeit"', '"-99" as missing']),
    remarks: { 'merged as duplicate': 1, 'skipped, with no time': 1, 'skipped, with no event': 1 },
    written: { 'events.csv': 2 },
    notes: [],
  });
});

test('flags and a mapping file say the same', async () => {
  const command = OWN_TABLES.reduce((made, option) => made.addOption(option), new Command());
  const flags =
    '--columns participant=ID,time=Datum+Uhrzeit --columns event=Was,level=Stärke --values event:1=smoke,2=craving,9= --missing -99 --dates day-first';
  const options = command.parse(flags.split(' '), { from: 'user' }).opts();
  const yaml =
    'columns: {participant: ID, time: Datum+Uhrzeit, event: Was, level: Stärke}\nvalues:\n  event: {1: smoke, 2: craving, 9: ""}\nmissing: [-99]\ndates: month-first';
  const { lines } = await imported(DIARY, DIARY_OPTIONS);
  expect((await imported(DIARY, { ...options, timezone: 'Europe/Berlin' })).lines).toEqual(lines);
  const files = { 'mine.csv': DIARY, 'map.yaml': yaml };
  expect(
    (await imported(files, { mapping: 'map.yaml', dates: 'day-first', timezone: 'Europe/Berlin' })).lines,
  ).toEqual(lines);
});

const motion = (header, cells) =>
  [header, ...Array.from({ length: 25 }, (_, i) => `${500 * i},${cells}`)].join('\n');
const RELATIVE = {
  start: '2024-03-31 01:59:59',
  timeUnit: 'ms',
  timezone: 'Europe/Berlin',
  columns: { time: 't', acc_x: 'x', acc_y: 'y', acc_z: 'z' },
};

test('a folder of people’s files, with relative times over a clock change and units that differ', async () => {
  const files = {
    'all/ann.csv': motion('t,x,y,z', '0,0.6,0.8'),
    'all/bob.csv.gz': gzipSync(motion('z,t,y,x,w', '').replace(/\n(\d+),/g, '\n9.5,$1,1,0,7')),
    'all/readme.txt': 'Hello',
  };
  const options = { ...RELATIVE, participant: '{file}' };
  await expect(imported(files, options, 'all')).rejects.toThrow(
    /"ann" looks like g.*--table-units acc=mixed/,
  );
  const { lines, converted } = await imported(files, { ...options, tableUnits: 'acc=mixed' }, 'all');
  expect([0, 2, 3, 26].map((index) => lines[index])).toEqual([
    'participant,time,acc_x,acc_y,acc_z,w',
    'ann,2024-03-31T01:59:59.500+01:00,0,5.88399,7.84532,',
    'ann,2024-03-31T03:00:00+02:00,0,5.88399,7.84532,',
    'bob,2024-03-31T01:59:59+01:00,0,1,9.5,7',
  ]);
  expect(converted).toContain('The acceleration of "ann" is taken to be in g, going by its size.');
});

test('gravity is added back from its own columns', async () => {
  const columns = { ...RELATIVE.columns, acc_z: 'z+gravity' };
  const { lines } = await imported(motion('t,x,y,z,gravity', '0,0,0.1,-1.1'), {
    ...RELATIVE,
    columns,
    participant: 'a',
    tableUnits: 'acc=-g',
  });
  expect(lines[1]).toBe('a,2024-03-31T01:59:59+01:00,0,0,9.80665');
});

test('a midnight that R wrote as a date is in the given zone, and 0.30 beside 9.30 is a time of day', async () => {
  const timesIn = async (text, columns) =>
    (
      await imported(text, { timezone: 'Asia/Tokyo', participant: 'a', set: { event: 'smoke' }, columns })
    ).lines
      .slice(1)
      .map((line) => line.split(',')[1]);
  expect(await timesIn('time\n2024-05-13 14:30:00\n2024-05-14\n')).toEqual([
    '2024-05-13T14:30:00+09:00',
    '2024-05-14T00:00:00+09:00',
  ]);
  expect(await timesIn('day,clock\n2024-05-13,0.30\n2024-05-13,9.30\n', { time: 'day+clock' })).toEqual([
    '2024-05-13T00:30:00+09:00',
    '2024-05-13T09:30:00+09:00',
  ]);
});

test('a workbook’s dates and times of day, and photos that stay where they are', async () => {
  const date = (text, format) => ({ value: new Date(text), type: Date, format });
  const sheet = [
    ['Who', 'Day', 'At', 'file', 'Out'],
    [
      'a',
      date('2024-05-13', 'dd/mm/yyyy'),
      { value: 0.625, type: Number, format: 'hh:mm' },
      'p\\1.jpg',
      true,
    ],
  ];
  const columns = { participant: 'Who', time: 'Day+At', outside: 'Out' };
  const { lines, notes } = await imported(
    { 'mine.xlsx': await writeXlsx(sheet).toBuffer() },
    { columns },
    'mine.xlsx',
  );
  expect(lines[1]).toBe('a,2024-05-13T15:00:00,../p/1.jpg,1');
  expect(notes.join()).toContain('"a" has no time zone');
});

test('a table that is there is added to only when asked, and then once', async () => {
  const row = (hour) => `a,2024-05-13T${hour}:00:00Z,smoke`;
  const files = {
    'mine.csv': `participant,time,event,note\n${row(10)},\n${row(11)},late\n`,
    'study/events.csv': 'Participant,Time,Event\na,1715594400,smoke\n',
  };
  await expect(imported(files, {})).rejects.toThrow('--append');
  expect(await imported(files, { append: true })).toMatchObject({
    lines: ['Participant,Time,Event,note', 'a,1715594400,smoke,', `${row(11)},late`],
    remarks: { 'merged as duplicate': 1 },
  });
});

test.each([
  [{ columns: {} }, /not clear which table.*"ID", "Datum", "Uhrzeit"/],
  [
    { table: 'events', columns: { time: 'Datum' } },
    /needs participant and event\. The file has "ID", .*--columns participant=<column>,event=<column>/,
  ],
  [
    { columns: { ...DIARY_OPTIONS.columns, level: 'Staerke' } },
    /row 2: There is no column "staerke"\. The file has .*"Stärke"/,
  ],
  [{ values: {} }, /row 3: "1" is not a known event.*--values event:/],
  [{ missing: [] }, /row 3: The level "-99"/],
  [{ dates: undefined }, /row 3: .*could be swapped.*--dates/],
  [{ columns: { ...DIARY_OPTIONS.columns, time: 'Datum' } }, /no times of day.*--columns time=<date>\+/],
  [{ values: { event: { 1: '', 2: '', 9: '' } } }, /no row to import\. 4 skipped, with no event/],
])('a fault is named, and nothing is written: %#', async (change, message) => {
  const folder = folderWith({ 'mine.csv': DIARY });
  const out = join(folder, 'study');
  await expect(
    importStudy('table', join(folder, 'mine.csv'), { ...DIARY_OPTIONS, ...change, out }),
  ).rejects.toThrow(message);
  expect(existsSync(out)).toBe(false);
});
