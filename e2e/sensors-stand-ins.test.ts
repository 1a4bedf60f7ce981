import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { check, evaluate, predict, train } from '../src/api/index.node.ts';
import { folderWith, hasShared, SHARED } from './support/files.ts';

const studyNamed = (name) => join(SHARED, 'studies', name);

describe.skipIf(!hasShared)('the public stand-in studies (they need ../shared)', () => {
  test('wisdm: the network and the blend reach their targets on new people', async () => {
    const { models, data, runtime } = await evaluate('sensors', studyNamed('wisdm'), {
      // Fewer than the documented four, which is quicker and leaves less to train on.
      folds: 3,
      compareSensors: false,
    });
    expect([data.people, data.rows, runtime]).toEqual([17, 10_907, 'native']);
    expect(models['cnn-bilstm'].auc).toBeGreaterThanOrEqual(0.915);
    expect(models.blend.auc).toBeGreaterThanOrEqual(0.96);
  });

  test('extrasensory: sensors do not beat time of day', async () => {
    const { verdict, baselines } = await evaluate('sensors', studyNamed('extrasensory'), {
      folds: 3,
      epochs: 2,
      compareSensors: false,
    });
    expect(verdict.headline).toMatch(/does not beat time of day/);
    expect(baselines['time-of-day'].auc).toBeGreaterThan(0.6);
  });

  test.each(['wisdm', 'extrasensory'])('%s: a trained model scores every window', async (name) => {
    const out = folderWith();
    await train('sensors', studyNamed(name), { out, epochs: 1 });
    const { rows } = await predict(out, studyNamed(name));
    expect(rows.filter(({ risk }) => risk > 0 && risk < 1).length).toBe(
      (await check(studyNamed(name))).windows,
    );
  });

  test.each([
    ['places', 'photos', 4000],
    ['stopsmoking', 'posts', 1505],
    ['emasens', 'surveys', 1163],
  ])('check reads %s', async (name, table, rows) => {
    expect((await check(studyNamed(name))).tables[table].rows).toBe(rows);
  });
});
