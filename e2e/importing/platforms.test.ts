import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { check } from '../../src/api/index.node.ts';
import { unlit } from '../support/cli.ts';
import { folderWith, hasShared, SHARED } from '../support/files.ts';
import {
  awareCsv,
  beiweCsv,
  csv,
  G,
  imported,
  loggerCsv,
  metadataCsv,
  NOON,
  radarCsv,
  resting,
} from './support.ts';

const valuesOf = (rows, column) => rows.filter((row) => row[column]).map((row) => Number(row[column]));
const distinctIn = (rows, column) => [...new Set(valuesOf(rows, column))];

// Counts and means are from pandas.
describe.skipIf(!hasShared)('the public samples', () => {
  test.each([
    [
      'beiwe',
      'beiwe',
      ['2020-02-25T18:18:31.262Z', '2020-02-25T18:18:40.995Z'],
      { acc: [98, 7.4567, 0.0739, 6.2478] },
    ],
    [
      'radar',
      'radar-base',
      ['2019-10-25T23:00:00.022Z', '2019-10-25T23:07:03.747Z'],
      {
        acc: [2351, 2.3005, -8.372, 0.6376],
        gyro: [2338, 0.0067, -0.0209, -0.0033],
        mag: [2119, -10.9282, 33.6757, 1.311],
        light: [18, 1.7778],
      },
    ],
    [
      'aware',
      'aware',
      ['2020-03-06T05:07:27.000Z', '2020-11-02T23:35:00.000Z'],
      { acc: [112, -0.1953, 3.60975, 3.1089], light: [148, 18530.1522] },
    ],
    [
      'sensor-logger',
      'sensor-logger',
      ['2023-11-24T07:25:55.063Z', '2023-11-24T07:26:02.306Z'],
      { acc: [725, -0.0174, 4.7731, 8.567] },
    ],
  ])('%s', async (format, folder, span, sensors) => {
    const { rows, out, people } = await imported(format, join(SHARED, 'formats', folder));
    const all = rows();
    const times = all.map(({ time }) => time).sort();
    expect([times[0], times.at(-1)]).toEqual(span);
    for (const [sensor, [count, ...means]] of Object.entries(sensors))
      for (const [axis, mean] of means.entries()) {
        const values = valuesOf(all, sensor === 'light' ? sensor : `${sensor}_${'xyz'[axis]}`);
        expect(values).toHaveLength(count);
        expect(values.reduce((a, b) => a + b) / count).toBeCloseTo(mean, 4);
      }
    expect((await check(out)).people).toBe(people);
  });
});

test('the command says what it read, converted, merged and skipped', async () => {
  const hour = beiweCsv(resting(-1));
  const source = folderWith({
    'ann/accelerometer/1.csv': hour,
    'ann/accelerometer/2.csv': hour,
    'ann/gps/2024-05-13 12_00_00+00_00.csv': 'x',
  });
  const out = join(folderWith(), 'study');
  const { code, stdout, stderr } = await unlit(
    'import',
    'beiwe',
    source,
    '--out',
    out,
    '--participant',
    'p1',
    '--timezone',
    'Asia/Tokyo',
  );
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toBe(`Imported the records of 1 person.

Read:
  accelerometer: 60 rows

Converted:
  time: from Unix milliseconds to UTC, to the millisecond
  accelerometer: from g to m/s² (× 9.80665), sign reversed, since the readings’ length is near 1, as on an iPhone (60 rows)

Merged or skipped:
  1 skipped, as a file of gps, which is not used
  30 merged as duplicate

Written:
  participants.csv: 1 row
  sensors.csv: 30 rows

Study: ${out}
`);
});

describe('beiwe', () => {
  test('follows a person from Android to an iPhone, and prefers the accelerometer to devicemotion', async () => {
    const columns = ['gravity', 'user_accel', 'rotation_rate'].flatMap((part) =>
      [...'xyz'].map((axis) => `${part}_${axis}`),
    );
    const { rows, remarks } = await imported('beiwe', {
      'ann/accelerometer/1.csv': beiweCsv(resting(G)),
      'ann/accelerometer/2.csv': beiweCsv(resting(-1, 30, NOON + 1e7)),
      'ann/devicemotion/2.csv': csv(['timestamp', ...columns], [[NOON + 1e7, 0, 0, -2, 0, 0, 0, 0, 0, 0.5]]),
    });
    expect([distinctIn(rows(), 'acc_z'), valuesOf(rows(), 'gyro_z')]).toEqual([[G], [0.5]]);
    expect(Object.values(remarks)).toEqual([1]);
  });

  test('needs the phone listed or given where the readings do not tell', async () => {
    const files = { 'ann/accelerometer/1.csv': beiweCsv(resting(3)) };
    await expect(imported('beiwe', files)).rejects.toThrow(/unit and sign cannot be told.*--phone android/);
    expect(distinctIn((await imported('beiwe', files, { phone: 'android' })).rows(), 'acc_z')).toEqual([3]);
    const { rows, notes } = await imported('beiwe', {
      ...files,
      'ann/identifiers/1.csv': 'timestamp,device_os\n1,iOS',
    });
    expect(distinctIn(rows(), 'acc_z')).toEqual([-29.41995]);
    expect(notes[0]).toMatch(/^100% of the accelerations of "ann"/);
  });

  test('a file on its own needs --sensor unless its name tells', async () => {
    const file = join(
      folderWith({ 'ann/2024-05-13 12_00_00+00_00.csv': beiweCsv(resting(0.5, 1)) }),
      'ann/2024-05-13 12_00_00+00_00.csv',
    );
    await expect(imported('beiwe', file)).rejects.toThrow(/No reading of Beiwe.*pass --sensor/);
    expect((await imported('beiwe', file, { sensor: 'gyro' })).text('sensors')).toBe(
      'participant,time,gyro_x,gyro_y,gyro_z\nann,2024-05-13T12:00:00.000Z,0,0,0.5\n',
    );
  });

  test('says that loose files are taken for one person’s', async () => {
    const hour = beiweCsv(resting(1, 1));
    const { people, notes } = await imported('beiwe', { 'all/a_gyro.csv': hour, 'all/b_gyro.csv': hour });
    expect([people, notes[0]]).toEqual([1, expect.stringContaining('loose in "all"')]);
  });

  test('each file of answers is a survey', async () => {
    const answers = csv('question id,question type,question text,question answer options,answer', [
      'a,slider,How strong is your urge?,min = -5; max = 5,-2',
      'b,free_response,"Time",,"bad" day; =1',
      'c,free_response,Anything else,,=1+1',
      'd,slider,Stress,,NO_ANSWER_SELECTED',
    ]);
    const { text, out } = await imported('beiwe', {
      'ann/survey_answers/daily/2024-05-13 12_00_07+00_00.csv': answers,
    });
    expect(text('surveys')).toBe(
      `participant,time,survey,how_strong_is_your_urge,item_time,anything_else,stress\nann,2024-05-13T12:00:07Z,daily,-2,"""bad"" day; =1","'=1+1",\n`,
    );
    expect((await check(out)).participants[0].answers).toBe(1);
  });
});

describe('radar', () => {
  const light = { 'ann/android_phone_light/1.csv': radarCsv([[NOON, 120]], 'value.light') };

  test('offsets become zones, or the named zone while they agree with it', async () => {
    const offsets = [3600, 3600, -18000, 19800].map((offset, day) => [NOON + day * 864e5, offset]);
    const files = { ...light, 'ann/application_time_zone/1.csv': radarCsv(offsets, 'value.offset') };
    const zonesOf = async (options) => {
      const { rows, out } = await imported('radar', files, options);
      await check(out);
      return rows('timezones').map(({ timezone }) => timezone);
    };
    expect(await zonesOf({})).toEqual(['Etc/GMT-1', 'Etc/GMT+5', `"'+05:30"`]);
    expect((await zonesOf({ timezone: 'Europe/London' })).slice(0, 2)).toEqual([
      'Europe/London',
      'Etc/GMT+5',
    ]);
  });

  test('reads questionnaires, and leaves out watches', async () => {
    const { text, remarks } = await imported('radar', {
      'ann/questionnaire_esm/1.csv': radarCsv(
        [[NOON, '1.71560166E9', 'ESM', 'urge', 4, '', 'no']],
        'value.timeCompleted,value.name,value.answers.0.questionId,value.answers.0.value,value.answers.1.questionId,value.answers.1.value',
      ),
      'ann/sensorkit_rotation_rate/1.csv': radarCsv(
        [
          [NOON, 'Watch', 9, 9, 9],
          [NOON, 'iPhone', 1, 2, '3.0E-4'],
        ],
        'value.device,value.x,value.y,value.z',
      ),
    });
    expect(text('surveys')).toBe('participant,time,survey,urge,esm_1\nann,2024-05-13T12:01:00Z,ESM,4,no\n');
    expect(text('sensors')).toMatch(/gyro_z\nann,2024-05-13T12:00:00.000Z,1,2,0.0003\n$/);
    expect(remarks).toEqual({ 'skipped, as a reading of a watch': 1 });
  });

  test('refuses acceleration that someone has converted', () =>
    expect(imported('radar', { 'android_phone_acceleration/1.csv': radarCsv(resting(G)) })).rejects.toThrow(
      'should be in g, but its length is near 9.8',
    ));
});

describe('aware', () => {
  test('tells apart the phones of one file, and tables with the same columns', async () => {
    const rows = resting(0).flatMap(([time]) => [
      [time, 0, 0, G, 'b'],
      [time, 0, 0, -1, 'a'],
    ]);
    const others = ['linear_accelerometer', 'sensor_accelerometer', 'gravity'].map((name) => [
      `${name}.csv`,
      awareCsv(resting(5)),
    ]);
    const result = await imported('aware', {
      'accelerometer.csv': awareCsv(rows),
      'timezone.csv': csv('timestamp,device_id,timezone', [
        [NOON, 'a', 'Local Time Zone (Asia/Tokyo (JST) offset 32400)'],
        [NOON, 'b', 'Europe/Helsinki'],
      ]),
      ...Object.fromEntries(others),
    });
    expect([result.written['sensors.csv'], distinctIn(result.rows(), 'acc_z')]).toEqual([60, [G]]);
    expect(result.text('participants')).toBe('participant,timezone\na,Asia/Tokyo\nb,Europe/Helsinki\n');
    expect(Object.values(result.remarks)).toEqual([1, 1, 1]);
  });

  test.each(['""', '\\"'])(
    'questions that were asked together are one survey, with %s for a quote',
    async (mark) => {
      const row = (shown, title, status, answer) => [
        NOON + shown,
        'ann',
        `"{${mark}esm_type${mark}:4,${mark}esm_title${mark}:${mark}${title}${mark}}"`,
        status,
        NOON + shown + 9000,
        answer,
        'hourly',
      ];
      const rows = [
        row(0, 'Urge', 2, 4),
        row(0, 'Urge', 2, 4),
        row(1, 'Stress', 2, 1),
        row(36e5, 'Urge', 2, 2),
        row(36e5 + 1, 'Stress', 3, ''),
      ];
      const { text, remarks } = await imported('aware', {
        'esms.csv': csv(
          'timestamp,device_id,esm_json,esm_status,double_esm_user_answer_timestamp,esm_user_answer,esm_trigger',
          rows,
        ),
      });
      expect(text('surveys')).toBe(
        'participant,time,survey,urge,stress\nann,2024-05-13T12:00:09.001Z,hourly,4,1\nann,2024-05-13T13:00:09Z,hourly,2,\n',
      );
      expect(remarks).toEqual({
        'merged as duplicate': 1,
        'skipped, as a question that was not answered': 1,
      });
    },
  );
});

test('a few rows from each of a person’s two phones are each read in their own unit', async () => {
  const { rows } = await imported('beiwe', {
    'ann/accelerometer/1.csv': beiweCsv(resting(-1, 2)),
    'ann/accelerometer/2.csv': beiweCsv(resting(G, 3, NOON + 864e5)),
  });
  expect(distinctIn(rows(), 'acc_z')).toEqual([G]);
});

describe('sensor-logger', () => {
  const split = {
    'Accelerometer.csv': loggerCsv(resting(-0.2, 4)),
    'Gravity.csv': loggerCsv(resting(-9.8, 2)),
  };

  test('asks for the phone where nothing tells the sign, and needs gravity within a second', async () => {
    await expect(imported('sensor-logger', split)).rejects.toThrow(/which phone.*--phone ios-standardised/);
    const { rows, remarks } = await imported('sensor-logger', split, { phone: 'ios' });
    expect(valuesOf(rows(), 'acc_z')).toEqual([10, 10, 10]);
    expect(remarks).toEqual({ 'skipped, as acceleration with no gravity within a second': 1 });
  });

  test('an iPhone that says nothing of standardising is taken to have the default', async () => {
    const files = { ...split, 'Metadata.csv': metadataCsv('ios') };
    const { rows, notes } = await imported('sensor-logger', files);
    expect([distinctIn(rows(), 'acc_z'), notes[0]]).toEqual([
      [10],
      expect.stringContaining('taken to be off'),
    ]);
    const told = await imported('sensor-logger', files, { phone: 'ios-standardised' });
    expect(distinctIn(told.rows(), 'acc_z')).toEqual([-10]);
  });

  test('never passes off acceleration without gravity', () =>
    expect(imported('sensor-logger', { 'Accelerometer.csv': split['Accelerometer.csv'] })).rejects.toThrow(
      'This lacks gravity',
    ));

  test('annotations that name an event are events', async () => {
    const notes = ['Smoke', 'craving: 4', 'lunch'].map((text, minute) => [
      `${NOON + minute * 6e4}000000`,
      60 * minute,
      text,
      80,
    ]);
    const { text, remarks } = await imported('sensor-logger', {
      'Metadata.csv': metadataCsv('android'),
      'Annotation.csv': csv('time,seconds_elapsed,text,millisecond_press_duration', notes),
    });
    expect(text('events')).toBe(
      'participant,time,event,level\nann,2024-05-13T12:00:00Z,smoke,\nann,2024-05-13T12:01:00Z,craving,4\n',
    );
    expect(Object.values(remarks)).toEqual([1]);
  });
});
