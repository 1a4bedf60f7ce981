import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { folderWith, read } from '../support/files.ts';
import {
  awareCsv,
  beiweCsv,
  G,
  imported,
  loggerCsv,
  metadataCsv,
  NOON,
  radarCsv,
  resting,
  zip64,
} from './support.ts';

const ROWS = [0, 1, 2].map((row) => [NOON + 101 * row, 0.123456789, -1.987654321, 9.12345678 + row]);
const CLEAN = beiweCsv(ROWS);
const SENSORS = `participant,time,gyro_x,gyro_y,gyro_z
ann,2024-05-13T12:00:00.000Z,0.123457,-1.987654,9.123457
ann,2024-05-13T12:00:00.101Z,0.123457,-1.987654,10.123457
ann,2024-05-13T12:00:00.202Z,0.123457,-1.987654,11.123457
`;
const UNREADABLE = 'skipped, as a row that is incomplete or unreadable';

const gyro = (text) => imported('beiwe', { 'ann/gyro/1.csv': text });
const zipped = (format, zip, options) =>
  imported(format, join(folderWith({ 'export.zip': zip }), 'export.zip'), options);
const rounded = (text) =>
  text.replace(/^(\d)(\d{5})(\d+)/gm, (_, one, five, rest) => `${one}.${five}E+${5 + rest.length}`);

describe('a file that was saved again', () => {
  const [header, ...lines] = CLEAN.split('\n');
  test.each(
    Object.entries({
      'as it is': CLEAN,
      'by Excel': `\uFEFF${rounded(CLEAN).replaceAll('\n', '\r\n')}\r\n`,
      'with semicolons and decimal commas': CLEAN.replaceAll(',', ';').replace(/(;-?\d+)\./g, '$1,'),
      'with separators in its times': CLEAN.replace(
        /^\d+/gm,
        (time) => `"${Number(time).toLocaleString('en')}"`,
      ),
      'by R': `"",${header.replace(/[^,]+/g, '"$&"').replace(' ', '.')}\n${lines.map((line, row) => `"${row}",${line.replace('unknown', '"unknown"')}\n`).join('')}`,
      'with a title and capitals': `Export\n\n${header.toUpperCase()}\n${lines.join('\n')}`,
      'joined to itself, backwards, with gaps': [
        header,
        ...lines.toReversed(),
        '',
        ',,,,,',
        header,
        ...lines.map((line) => line.replaceAll(',', ', ')),
      ].join('\n'),
    }),
  )('%s', async (_, text) => expect((await gyro(text)).text('sensors')).toBe(SENSORS));

  test('rounded times are recovered from Sensor Logger’s elapsed seconds, and stop the others', async () => {
    const files = { 'Gyroscope.csv': rounded(loggerCsv(ROWS)) };
    expect(
      (await imported('sensor-logger', { ...files, 'Metadata.csv': metadataCsv('android') })).text('sensors'),
    ).toBe(SENSORS);
    await expect(imported('sensor-logger', files)).rejects.toThrow(
      'Gyroscope.csv, row 2: A spreadsheet has rounded the time to "1.71560E+18"',
    );
    await expect(imported('aware', { 'gyroscope.csv': awareCsv([['1.7156E+12', 1, 2, 3]]) })).rejects.toThrow(
      'rounded the time',
    );
  });
});

describe('damage', () => {
  test('a file cut before its last number loses that row, and one cut within it is pointed out', async () => {
    for (const length of [2, 3, 6, 9, 10, 12, 20, 50, 80]) {
      const { text, remarks, read, notes } = await gyro(CLEAN.slice(0, -length));
      const isKept = length <= 10;
      expect([text('sensors').split('\n').length - 2, remarks, read]).toEqual([
        isKept ? 3 : 2,
        isKept ? {} : { [UNREADABLE]: 1 },
        { gyro: 3 },
      ]);
      expect(notes[0].includes('check that the file is whole')).toBe(isKept && length > 2);
    }
    const { rows, notes } = await imported('aware', { 'gyroscope.csv': awareCsv(ROWS).slice(0, -8) });
    expect([rows().length, notes[0]]).toEqual([2, expect.stringContaining('row 4: The file ends within')]);
  });

  test('a whole last row is kept, however short its numbers', async () => {
    const { rows } = await gyro(beiweCsv([...ROWS, [NOON + 999, 0, 0, '0.0']]));
    expect(rows().map(({ gyro_z }) => gyro_z)).toEqual(['9.123457', '10.123457', '11.123457', '0']);
  });

  test('a label with quotes that MySQL escaped costs no row', async () => {
    const text = awareCsv(ROWS).replace(/,\n$/, ',"said \\"hi\\", and left"\n');
    expect((await imported('aware', { 'gyroscope.csv': text })).text('sensors')).toBe(SENSORS);
  });

  test('bad rows and files cost only themselves, and the first is shown', async () => {
    const bad = [
      `${NOON},,,NA,1,1`,
      `${NOON},,,1,1,1e99`,
      '0,,,1,1,1',
      `${NOON},,,1,1,1,1`,
      `${NOON},,,-,.,1.2.3`,
      '\0\0\0',
    ];
    const { text, remarks, notes } = await imported('beiwe', {
      'ann/gyro/1.csv': [CLEAN, ...bad, ''].join('\n'),
      'ann/gyro/2.csv': '',
      'ann/gyro/3.csv': 'timestamp,UTC time,x,y,z',
      'ann/gyro/4.csv': 'mean,sd\n1,2\n',
      'ann/audio_recordings/a/1.mp4': 'sound',
    });
    expect(text('sensors')).toBe(SENSORS);
    expect(remarks).toEqual({
      [UNREADABLE]: 6,
      'skipped, as an empty file': 2,
      'skipped, as a file that is not laid out as its name says': 1,
      'skipped, as a file of .mp4, which is not used': 1,
    });
    expect(notes[0]).toMatch(/1\.csv, row 5: There is no value for x/);
  });

  test('repeats are merged, and different readings of one time are all kept', async () => {
    const { rows, remarks } = await imported('aware', {
      'gyroscope.csv': awareCsv([
        [NOON, 2, 0, 0],
        [NOON, 1, 0, 0],
        [NOON, 2, 0, 0],
      ]),
      'older/gyroscope.csv': awareCsv([[NOON, '1.0', 0, 0]]),
    });
    expect(rows().map(({ gyro_x }) => gyro_x)).toEqual(['1', '2']);
    expect(remarks).toEqual({
      'merged as duplicate': 2,
      'kept beside a different reading of the same millisecond': 1,
    });
  });

  test('lines that straddle the pieces of a long file are read once', async () => {
    const { read, written, remarks } = await imported('radar', {
      'android_phone_gyroscope/1.csv.gz': gzipSync(radarCsv(resting(0.25, 9000))),
    });
    expect([read.android_phone_gyroscope, written['sensors.csv'], remarks]).toEqual([9000, 9000, {}]);
  });

  test('a link back up a folder is followed once', async () => {
    const folder = folderWith({ 'ann/gyro/1.csv': CLEAN });
    symlinkSync(folder, join(folder, 'ann/up'));
    expect((await imported('beiwe', folder)).read).toEqual({ gyro: 3 });
  });
});

describe('zips', () => {
  test('recordings within a zip, beside what a Mac leaves there', async () => {
    const recording = (device, from, zone, stored) =>
      zip64(
        {
          'Metadata.csv': metadataCsv('android', '', device, zone).replace(NOON, from),
          'TotalAcceleration.csv.gz': gzipSync(loggerCsv(resting(G, 2, from))),
        },
        { stored },
      );
    const { text, written, remarks } = await zipped(
      'sensor-logger',
      zip64({
        'all/': '',
        'all/1.zip': recording('ann', NOON, 'Europe/London', true),
        'all/2.zip': recording('ann', NOON + 864e5, 'Asia/Tokyo'),
        'all/3.zip': recording('bøb', NOON, 'UTC'),
        '__MACOSX/all/._1.zip': 'litter',
        'all/.DS_Store': 'litter',
      }),
    );
    expect([written['sensors.csv'], remarks]).toEqual([6, {}]);
    expect(text('participants')).toBe('participant,timezone\nann,Europe/London\nbøb,UTC\n');
    expect(text('timezones')).toBe(
      'participant,time,timezone\nann,2024-05-13T12:00:00Z,Europe/London\nann,2024-05-14T12:00:00Z,Asia/Tokyo\n',
    );
    expect(text('sensors')).toContain('\nbøb,2024-05-13T12:00:01.000Z,0,0,9.80665\n');
  });

  test('a forum’s export may be one too', async () => {
    const post = JSON.stringify({ id: 'a', author: 'ann', created_utc: 1714533000, title: 'Day one' });
    const { out } = await zipped('reddit', zip64({ 'dump/posts.jsonl.gz': gzipSync(post) }));
    expect(JSON.parse(read(out, 'posts.jsonl')).title).toBe('Day one');
    await expect(zipped('reddit', zip64({ 'dump/posts.jsonl': '{}' }))).rejects.toThrow(
      /export\.zip.dump.posts\.jsonl, row 1/,
    );
  });

  const name = 'ann/gyro/1.csv';
  const whole = zip64({ [name]: CLEAN }, { stored: true });
  const repeated = (megabytes) => CLEAN + `\n${CLEAN.split('\n')[1]}`.repeat(megabytes * 12_000);
  test.each([
    ['a bomb', () => zip64({ [name]: repeated(3) }), 'limit of 250 times its size'],
    [
      'a bomb in layers',
      () =>
        zip64(
          Object.fromEntries(
            [...'abcdefgh'].map((id) => [`${id}.zip`, zip64({ [`${name}.gz`]: gzipSync(repeated(0.4)) })]),
          ),
        ),
      'limit of 250 times its size',
    ],
    [
      'endless layers',
      () => [1, 2, 3, 4].reduce((inner) => zip64({ 'a.zip': inner }), whole),
      'limit of 4 zips',
    ],
    ['half a zip', () => whole.subarray(0, 200), 'export.zip: The file cannot be read'],
    [
      'a changed byte',
      () => Buffer.from(whole.toString('latin1').replace('9.12', '8.12'), 'latin1'),
      'checksum is wrong',
    ],
    [
      'half a gzip',
      () => zip64({ [`${name}.gz`]: gzipSync(CLEAN).subarray(0, -20) }),
      '1.csv.gz: The file cannot be read',
    ],
    ['a password', () => zip64({ [name]: CLEAN }, { flags: 1 }), 'password'],
    ['a name that leaves the folder', () => zip64({ '../gyro/1.csv': CLEAN }), 'invalid relative path'],
    ['another platform’s export', () => zip64({ 'gyroscope.csv': awareCsv(ROWS) }), 'There is no column "x"'],
  ])('%s is refused, and leaves nothing', async (_, make, message) => {
    const folder = folderWith();
    await expect(zipped('beiwe', make(), { out: join(folder, 'study') })).rejects.toThrow(message);
    expect(readdirSync(folder)).toEqual([]);
  });
});

test('an interrupted import leaves nothing', async () => {
  const [folder, stop] = [folderWith(), new AbortController()];
  const options = {
    out: join(folder, 'study'),
    signal: stop.signal,
    onProgress: (share) => share > 0.9 && stop.abort(),
  };
  await expect(imported('beiwe', { 'ann/gyro/1.csv': CLEAN }, options)).rejects.toThrow('Interrupted');
  expect(readdirSync(folder)).toEqual([]);
});
