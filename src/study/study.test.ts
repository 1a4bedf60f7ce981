import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import writeXlsx from 'write-excel-file/node';
import { folderWith } from '../../e2e/support/files.ts';
import { openDatabase } from './database.node.ts';
import { readReadings } from './sensors/readings.node.ts';
import { openStudy, readReports } from './study.node.ts';

const PEOPLE = 'participant,timezone\n007,Europe/Berlin\nb,UTC\n';
const HEADER = ['participant', 'time', 'acc_x', 'light'];
const ROWS = [
  ['007', '2024-05-13T12:00:00Z', '-0.25', '1500'],
  ['007', '2024-05-13T12:00:12Z', '9.75', ''],
  ['007', '2024-05-13T12:59:48Z', '1.125', '3'],
];
const EXPECTED = [
  `007 ${Date.UTC(2024, 4, 13, 12)} -0.25 1500`,
  `007 ${Date.UTC(2024, 4, 13, 12, 0, 12)} 9.75 NaN`,
  `007 ${Date.UTC(2024, 4, 13, 12, 59, 48)} 1.125 3`,
];

const csv = (rows, delimiter = ',') => `${rows.map((row) => row.join(delimiter)).join('\n')}\n`;
const CLEAN = csv([HEADER, ...ROWS]);
const withTimes = (respell) => CLEAN.replace(/2024-05-13T12(:..:..)Z/g, (_, rest) => respell(rest));

async function readings(folder, options) {
  const study = await openStudy(folder, options);
  await readReports(study);
  const seen = new Set();
  await readReadings(await study.table('sensors'), study.roster, ({ count, person, time, channels }) => {
    for (let i = 0; i < count; i++)
      seen.add(`${study.roster.people[person[i]].id} ${time[i]} ${channels[0][i]} ${channels[9][i]}`);
  });
  return [...seen].sort();
}

const studyWith = (files) => folderWith({ 'participants.csv': PEOPLE, ...files });

describe('a sensors table gives the same readings', () => {
  test.each(
    Object.entries({
      clean: CLEAN,
      'with a byte-order mark and CRLF': `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
      'with CR alone': CLEAN.replaceAll('\n', '\r'),
      'with no last newline': CLEAN.trim(),
      'with semicolons and decimal commas': csv([HEADER, ...ROWS], ';').replaceAll('.', ','),
      'with quoted decimal commas': CLEAN.replace(/(-?\d)\.(\d+)/g, '"$1,$2"'),
      'with tabs': csv([HEADER, ...ROWS], '\t'),
      'under a title': `Sensor export, May\n\nsite,Leeds\n${CLEAN}`,
      'under a title of two lines in one cell': `"Sensor\nexport"\n${CLEAN}`,
      'with empty rows': CLEAN.replaceAll('\n', '\n\n,,,\n  \n'),
      'with other header spellings': CLEAN.replace('participant,time,acc_x', ' Participant ,TIME,Acc X'),
      'as R writes it': csv([
        ['""', ...HEADER.map((name) => `"${name}"`)],
        ...ROWS.map(([id, time, x, lux], i) => [`"${i}"`, `"${id}"`, `"${time}"`, x, lux || 'NA']),
      ]),
      'as R’s write.table writes it': `${HEADER.map((name) => `"${name}"`).join(' ')} "note"\n${csv(
        ROWS.map(([id, time, x, lux], i) => [
          `"${i + 1}"`,
          `"${id}"`,
          time.replace('T12', ' 14').slice(0, -1),
          x,
          lux || 'NA',
          '"a \\"b\\""',
        ]),
        ' ',
      )}`,
      'with units and totals': `${CLEAN.replace('light\n', 'light\n,,(m/s²),lux\n')}Total,,10.625,1503\n`,
      'as SPSS writes it': withTimes((rest) => `13-MAY-2024 14${rest}.00`)
        .replace('-0.25', '-.25')
        .replace('9.75,', '9.75, '),
      'with spaces after commas': CLEAN.replaceAll(',', ', '),
      'with a thousands separator': CLEAN.replace('1500', '"1,500"'),
      'with exponents': CLEAN.replace('1500', '1.5E+03'),
      'with a note of two lines': csv([[...HEADER, 'note'], ...ROWS.map((row) => [...row, '"a,\n""b"""'])]),
      'with short rows': CLEAN.replace('9.75,', '9.75'),
      'unsorted and repeated': csv([HEADER, ROWS[2], ROWS[0], ROWS[1], ROWS[0]]),
      'joined end to end': CLEAN + CLEAN,
      'in local time': withTimes((rest) => `2024-05-13 14${rest}`),
      'with offsets': withTimes((rest) => `2024-05-13T07${rest}.000-05:00`),
      'with American dates': withTimes((rest) => `5/13/2024 2${rest} PM`),
      'with ISO dates and PM': withTimes((rest) => `2024-05-13 02${rest} PM`),
      'in epoch seconds': withTimes((rest) => Date.parse(`2024-05-13T12${rest}Z`) / 1000),
    }),
  )('%s', async (_, text) => {
    expect(await readings(studyWith({ 'sensors.csv': text }))).toEqual(EXPECTED);
  });

  const jsonLines = ROWS.map(([participant, time, x, lux]) =>
    JSON.stringify({ participant, time, acc_x: +x, light: lux ? +lux : undefined }),
  ).join('\n');

  test.each([
    ['Sensors.CSV.gz', gzipSync(CLEAN)],
    ['sensors.txt', csv([HEADER, ...ROWS], '\t')],
    ['sensors.jsonl', jsonLines],
    ['sensors.jsonl', jsonLines.split('\n').toSpliced(0, 0, jsonLines.split('\n')[1]).join('\n')],
    ['sensors.jsonl', jsonLines.replace(/T12(:..:..)Z/g, ' 02$1 PM')],
    ['sensors.jsonl.gz', gzipSync(jsonLines)],
  ])('from %s, in a folder with a name like a pattern', async (name, content) => {
    const parent = folderWith({
      "it's [1]/participants.csv": PEOPLE,
      [`it's [1]/${name}`]: content,
      [`it's 1/${name}`]: '',
    });
    expect(await readings(join(parent, "it's [1]"))).toEqual(EXPECTED);
  });

  test.each(['time::TIMESTAMPTZ', 'time::TIMESTAMP + INTERVAL 2 HOUR', 'time'])(
    'from Parquet with %s',
    async (time) => {
      const folder = studyWith({ 'source.txt': CLEAN });
      const { connection, close } = await openDatabase();
      await connection.run(`COPY (SELECT participant, ${time} AS time, acc_x::DOUBLE AS acc_x, light::INT AS light
      FROM read_csv('${folder}/source.txt', all_varchar = true)) TO '${folder}/sensors.parquet'`);
      close();
      expect(await readings(folder)).toEqual(EXPECTED);
    },
  );

  test('from xlsx, with a title and real dates', async () => {
    const folder = studyWith({});
    const local = (time) => ({
      value: new Date(Date.parse(time) + 7_200_000),
      type: Date,
      format: 'dd/mm/yyyy hh:mm:ss',
    });
    const rows = ROWS.map(([id, time, x, lux]) => [id, local(time), +x, lux ? +lux : null]);
    await writeXlsx([['Export'], [], HEADER, ...rows]).toFile(join(folder, 'sensors.xlsx'));
    expect(await readings(folder)).toEqual(EXPECTED);
  });
});

describe('a problem is named with its file, row and remedy', () => {
  const events = (...rows) => ({ 'events.csv': `participant,time,event,level\n${rows.join('\n')}\n` });

  test.each([
    [
      { 'sensors.csv': CLEAN.replace('time', 'when') },
      /sensors\.csv, row 1: There is no column "time".*Name the columns/,
    ],
    [{ 'sensors.csv': 'participant,time,x\n' }, /sensors\.csv, row 1: There is no sensor column.*acc_x/],
    [{ 'sensors.csv': CLEAN.replace('light', 'ACC_X') }, /row 1: The column "acc_x" appears twice/],
    [
      { 'sensors.csv': `Title\n\n${CLEAN}\n7,2024-05-13T12:00:00Z,1,1\n` },
      /sensors\.csv, row 8: The participant "7" is not in participants\.csv, but "007" is, .*leading zeros/,
    ],
    [
      { 'sensors.csv': CLEAN.replace('12:00:12', '12:60:12') },
      /sensors\.csv, row 3: "2024-05-13T12:60:12Z" is not a possible time\. Write/,
    ],
    [{ 'sensors.csv': CLEAN.replace('9.75', 'high') }, /row 3: "high" in column acc_x is not a number/],
    [{ 'sensors.csv': CLEAN.replace('9.75', '1e30') }, /row 3: "1e\+30" is not a possible sensor reading/],
    [{ 'sensors.csv': CLEAN.replace('1.125', '1,125') }, /row 4: This row has 5 cells, but the header has 4/],
    [{ 'sensors.csv': CLEAN.replace('9.75', '"9.75') }, /row 3: A quoted cell is not closed/],
    [{ 'sensors.csv': withTimes((rest) => `01/05/2024 14${rest}`) }, /row 2: .*could be swapped.*--dates/],
    [
      { 'sensors.csv': withTimes(() => '1.71561E+12') },
      /sensors\.csv: The time "1.71561E\+12" has been rounded/,
    ],
    [{ 'sensors.csv': withTimes(() => '1.71561e+12') }, /has been rounded/],
    [
      { 'sensors.csv': CLEAN.replace('2024-05-13T12:00:12Z', '1.7E+12') },
      /row 3: The time "1.7E\+12" has been rounded/,
    ],
    [
      { 'sensors.csv': withTimes((rest) => `${rest.slice(1)}.0`) },
      /row 2: "00:00.0".*A spreadsheet saved only what it showed/,
    ],
    [
      events('b,13/05/2024 10:00,smoke,', 'b,05/14/2024 10:00,smoke,'),
      /row 3: "05\/14\/2024 10:00".*dates are read day-first/,
    ],
    [events('1.23457E+11,2024-05-13 10:00,smoke,'), /row 2: The id "1.23457E\+11" was taken for a number/],
    [{ 'sensors.csv': Buffer.from(`\ufeff${CLEAN}`, 'utf16le') }, /sensors\.csv: The file is not UTF-8/],
    [{ 'sensors.csv': '' }, /sensors\.csv, row 1: There is no column/],
    [{ 'sensors.csv.gz': gzipSync(CLEAN).subarray(0, 60) }, /sensors\.csv\.gz: The file cannot be read/],
    [{ 'sensors.parquet': 'not parquet' }, /sensors\.parquet: The file cannot be read/],
    [{ 'sensors.xlsx': 'not a workbook' }, /sensors\.xlsx: The file cannot be read/],
    [
      { 'sensors.jsonl': '{"participant":"b"}\n\n[1]' },
      /sensors\.jsonl, row 3: This line is not a JSON object/,
    ],
    [{ 'sensors.csv': CLEAN, 'sensors.tsv': CLEAN }, /sensors\.csv and sensors\.tsv are the same table/],
    [{}, /no sensors table\. Add sensors\.csv/],
    [
      events('b,2024-05-13 10:00,smoked,'),
      /events\.csv, row 2: "smoked" is not a known event\. Use smoke, lapse or craving/,
    ],
    [events('b,2024-05-13 10:00,craving,7'), /events\.csv, row 2: The level "7".*1 to 5/],
    [events('b,,smoke,'), /events\.csv, row 2: The time is empty/],
    [events('b,2024-05-13,smoke,'), /events\.csv, row 2: The rows have dates but no times/],
    [
      { 'participants.csv': 'participant\nb\n', ...events('b,2024-05-13 10:00,smoke,') },
      /row 2: This time has no offset.*--timezone/,
    ],
    [{ 'participants.csv': `${PEOPLE}b,Asia/Tokyo\n` }, /participants\.csv, row 4: "b" is also in row 3/],
    [{ 'participants.csv': `${PEOPLE}c,Leeds\n` }, /participants\.csv, row 4: "Leeds" is not a time zone/],
    [{ 'study.yaml': 'format: 2' }, /study\.yaml: The study has format 2.*Upgrade/],
    [{ 'study.yaml': 'quit_window_days: soon' }, /study\.yaml: quit_window_days/],
  ])('%#: $1', async (files, message) => {
    await expect(readings(studyWith(files))).rejects.toThrow(message);
  });
});

test('a baseline answer that no model can use is unknown, with a note', async () => {
  const notes = [];
  const folder = folderWith({
    'participants.csv': 'participant,age,smokes_per_day,smokes_car\na,90+,1,yes\nb,41,15,no\n',
  });
  const { roster } = await openStudy(folder, { onNote: (note) => notes.push(note) });
  expect(roster.people.map(({ age, places }) => [age, places])).toEqual([
    [undefined, { smokes_car: 1 }],
    [41, { smokes_car: 0 }],
  ]);
  expect(notes).toEqual([expect.stringMatching(/row 2: "90\+"/), expect.stringContaining('smokes_per_day')]);
});

test('a later date settles the order of day and month', async () => {
  const text = csv([HEADER, ['b', '01/05/2024 10:00', 1, 1], ['b', '13/05/2024 10:00', 1, 1]]);
  expect((await readings(studyWith({ 'sensors.csv': text })))[0]).toBe(`b ${Date.UTC(2024, 4, 1, 10)} 1 1`);
});

test('events are sorted, counted once, and read in the zone of their day', async () => {
  const study = await openStudy(
    studyWith({
      'timezones.csv': 'participant,time,timezone\nb,2024-05-14 08:00,Asia/Tokyo\n',
      'events.csv': `participant,time,event,received\nb,2024-05-14 09:00,Smoke,\nb,2024-05-13 09:00,smoke,2024-05-13 12:00\nb,2024-05-13 09:00,smoke,2024-05-13 11:00\n`,
    }),
  );
  await readReports(study);
  expect(study.roster.get('b').events).toMatchObject([
    { time: Date.UTC(2024, 4, 13, 9), received: Date.UTC(2024, 4, 13, 11) },
    { time: Date.UTC(2024, 4, 14, 0), event: 'smoke' },
  ]);
});
