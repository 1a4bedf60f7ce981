import { expect, test } from 'vitest';
import { folderWith } from '../../e2e/support/files.ts';
import { check } from '../api/check.node.ts';
import { effect } from '../api/trial/effect.node.ts';
import { Random } from '../core/random.ts';
import { readRecording } from '../signals/sensors/recording.node.ts';
import { cellsOf } from '../signals/sensors/windows.ts';
import { openStudy } from './study.node.ts';

const G = 9.80665;
const HEADER = 'participant,time,acc_x,acc_y,acc_z,gyro_x,gyro_y,gyro_z,mag_x,mag_y,mag_z\n';

/** Five minutes of someone on the move. */
function rowsOf(id, { acc = 1, gyro = 1, mag = 1, gravity = G, rows = 25 } = {}) {
  const random = new Random(1, id);
  const vector = (z, spread, factor) => [0, 0, z].map((mean) => factor * random.normal(mean, spread));
  const row = (_, i) => [
    id,
    1715594400 + 12 * i,
    ...vector(gravity, 1.5, acc),
    ...vector(0, 1, gyro),
    ...vector(48, 5, mag),
  ];
  return `${Array.from({ length: rows }, row).join('\n')}\n`;
}

async function cellsIn(a, b, options, files) {
  const folder = folderWith({ 'sensors.csv': HEADER + rowsOf('a', a) + rowsOf('b', b), ...files });
  const { windows } = await readRecording(await openStudy(folder, options), options ?? {});
  return [0, 1].flatMap((index) => [...cellsOf(windows, index).subarray(0, 225)]);
}

test.each([
  [{ acc: 1 / G }, true, 'acceleration of 2 people ("a", "b") looks like g', 'acc=g'],
  [{ acc: 1000 / G }, true, 'looks like mg', 'acc=mg'],
  [{ gyro: 180 / Math.PI }, true, 'rotation of 2 people ("a", "b") looks like deg/s', 'gyro=deg/s'],
  [{ mag: 0.01 }, true, 'looks like gauss', 'mag=gauss'],
  [{ mag: 1000 }, true, 'looks like nT', 'mag=nT'],
  [{ acc: 1 / G, mag: 1e-6 }, true, 'looks like T', 'acc=g,mag=T'],
  [{ acc: 1 / G, gyro: 180 / Math.PI }, false, 'acceleration of "b" looks like g', 'acc=mixed,gyro=mixed'],
])(
  'readings times %j stop the reading, and the option that it names gives the right ones',
  async (odd, isOfBoth, cause, tableUnits) => {
    const people = [isOfBoth ? odd : {}, odd];
    const { message } = await cellsIn(...people).catch((error) => error);
    expect(message).toContain(cause);
    expect(message).toContain(`--table-units ${tableUnits} `);
    const right = await cellsIn();
    for (const cells of [
      await cellsIn(...people, { tableUnits }),
      await cellsIn(...people, {}, { 'study.yaml': `table_units: ${tableUnits}` }),
    ])
      expect(Math.max(...cells.map((value, i) => Math.abs(value - right[i])))).toBeLessThan(1e-4);
  },
);

test('acceleration without gravity is named, and can be taken as it is', async () => {
  await expect(cellsIn({}, { gravity: 0 })).rejects.toThrow(/"b" seems to leave out gravity.*acc=as-is/);
  expect(await cellsIn({}, { gravity: 0 }, { tableUnits: 'acc=as-is' })).toHaveLength(450);
});

test('among many phones, one that lacks gravity is only named, and one in another unit still stops', async () => {
  const notes = [];
  const among = async (odd) => {
    const others = [...'abcdefghi'].map((id) => rowsOf(id)).join('');
    const hooks = { onNote: (note) => notes.push(note) };
    const folder = folderWith({ 'sensors.csv': HEADER + others + rowsOf('z', odd) });
    return readRecording(await openStudy(folder, hooks), hooks);
  };
  expect((await among({ gravity: 0 })).windows.count).toBe(10);
  expect(notes.join()).toContain('"z" seems to leave out gravity');
  await expect(among({ acc: 1 / G })).rejects.toThrow('acc=mixed');
});

test('a stated unit is checked too, and a minus turns the sign', async () => {
  await expect(cellsIn({}, {}, { tableUnits: 'acc=g' })).rejects.toThrow(
    'looks like m/s2, though it is given as g',
  );
  const ios = { acc: -1 / G };
  expect((await cellsIn(ios, ios, { tableUnits: 'ACC = -g' }))[50]).toBeCloseTo((await cellsIn())[50], 4);
  await expect(check(folderWith({ 'sensors.csv': HEADER }), { tableUnits: 'acc=knots' })).rejects.toThrow(
    /--table-units cannot be.*m\/s2, g/,
  );
});

test('a few readings, zeros for a missing sensor and an uncalibrated magnetometer raise no alarm', async () => {
  const sensors =
    HEADER +
    rowsOf('a', { gyro: 0, mag: 0 }) +
    rowsOf('b', { mag: 20 }) +
    rowsOf('c', { gravity: 0, rows: 10 });
  expect((await check(folderWith({ 'sensors.csv': sensors }))).people).toBe(3);
});

test('one odd phone in a server’s export is a warning', async () => {
  const notes = [];
  await cellsIn({}, { acc: 1 / G }, { onNote: (note) => notes.push(note) }, { 'study.yaml': 'exported: {}' });
  expect(notes[0]).toMatch(/"b" looks like g.*used as they are/);
});

test('a probability in percent is named, and then gives the same effect', async () => {
  const study = (probability) => {
    const rows = Array.from({ length: 40 }, (_, i) => [
      `p${i % 8}`,
      1715594400 + 3600 * i,
      1,
      probability,
      +(i % 3 === 0),
      i % 7,
    ]);
    return folderWith({
      'decisions.csv': ['participant,time,available,probability,treated,outcome', ...rows].join('\n'),
    });
  };
  for (const call of [check, effect])
    await expect(call(study(33.3))).rejects.toThrow(/row 2: .*percentage.*probability=percent/);
  const right = await effect(study(0.333));
  expect(await effect(study(33.3), { tableUnits: 'probability=percent' })).toMatchObject(right);
  expect(await effect(study('33.3%'))).toEqual(right);
});
