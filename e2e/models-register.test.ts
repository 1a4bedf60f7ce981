import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import Database from 'libsql';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  activateModel,
  deleteModel,
  listModels,
  lockTrial,
  registerModel,
  rollBackModel,
  trainModel,
} from '../src/server/index.node.ts';
import { readModel } from '../src/signals/model-folder.node.ts';
import { activateVersion, rollBackVersion } from '../src/store/model-activation.node.ts';
import { activeModels } from '../src/store/models.node.ts';
import { unlit } from './support/cli.ts';
import { folderWith, ROOT } from './support/files.ts';
import { decision, evaluationOf, fixture, freeze, riskModel, startTrial } from './support/register.ts';
import { inDatabase } from './support/server.ts';

describe('the register', () => {
  let server, data, token;
  const call = (route, body) => server.call(route.replace(' ', ' /api/studies/trial'), token, body);
  const rows = (table) => inDatabase(server, (db) => db.selectFrom(table).selectAll().execute());
  beforeAll(async () => {
    server = await startTrial((text) => text.replace('show_risk: false', 'show_risk: true'));
    [data, token] = [server.data, await server.staff('Cal', 'coordinator', 'trial')];
    for (const outcome of ['beats', 'mixed'])
      await registerModel(riskModel(), { data, report: evaluationOf(outcome), actor: 'Ada' });
    await registerModel(riskModel(), { data });
  });
  afterAll(() => server.close());

  test('a version is inactive, and keeps its evaluation but not the predictions', async () => {
    const versions = await listModels({ data });
    expect(versions).toMatchObject([
      { version: 3, active: false, maker: 'command line', evaluation: null, horizon: 3_600_000 },
      { version: 2, active: false, maker: 'Ada', evaluation: { outcome: 'mixed' } },
      {
        version: 1,
        active: false,
        evaluation: { auc: 0.71, baselineAuc: 0.62, people: 12, hasReport: true },
      },
    ]);
    const folder = join(data, 'models', versions[2].id);
    expect(readdirSync(join(folder, 'evaluation'))).toEqual(['metrics.json', 'report.html']);
    expect((await readModel(folder)).card.signal).toBe('risk');
    const { body, headers } = await call('GET /models/risk/1/report');
    expect([body, headers.get('content-security-policy')]).toEqual([
      expect.stringContaining('How it did'),
      expect.stringMatching(/^sandbox; default-src 'none';/),
    ]);
    expect((await call('GET /models/risk/3/report')).status).toBe(404);
  });

  test('rolling back retraces any run of activations, and ends at the day-one rule', async () => {
    const change = { actor: 'Ada', now: 0, unproven: true };
    const undo = new Error('undo');
    const retraces = (steps) =>
      inDatabase(server, async (db) => {
        let used = [];
        const active = async () => (await activeModels(db, 'trial')).map(({ id }) => id);
        for (const step of [...steps, 'back', 'back', 'back']) {
          if (step === 'back' && used.length === 0) continue;
          used = step === 'back' ? used.slice(0, -1) : [...used.filter((other) => other !== step), step];
          const model = await (step === 'back'
            ? rollBackVersion(db, 'trial', 'risk', change)
            : activateVersion(db, 'trial', 'risk', step, change));
          expect([model?.version, await active()]).toEqual([used.at(-1), model ? [model.id] : []]);
        }
        await expect(rollBackVersion(db, 'trial', 'risk', change)).rejects.toThrow(
          'no risk model to roll back',
        );
        throw undo;
      }).catch((error) => error === undo || Promise.reject(error));
    const steps = fc.array(fc.constantFrom(1, 2, 3, 'back'), { maxLength: 10 });
    await fc.assert(fc.asyncProperty(steps, retraces), { seed: 1, numRuns: 25 });
  });

  test('an unproven risk model is used only when someone says so, and that is recorded', async () => {
    await expect(activateModel('risk', 2, { data })).rejects.toThrow('not shown to beat');
    await expect(activateModel('risk', 3, { data })).rejects.toThrow('no evaluation');
    await expect(activateModel('risk', 4, { data })).rejects.toThrow('Its latest is 3');
    await activateModel('risk', 2, { data, unproven: true });
    expect((await rows('audit')).map(({ action }) => action)).toContain('activate risk model 2, unproven');
    expect(await activateModel('risk', 0, { data })).toBeUndefined();
    expect(await rollBackModel('risk', { data })).toMatchObject({ version: 2, active: true });
  });

  test('phones get no unproven model, no posts model and no evaluation', async () => {
    const person = await server.join();
    const of = (signal, outcome, more) => {
      const { model } = JSON.parse(readFileSync(join(fixture(signal), 'model.json'), 'utf8'));
      return { data, report: evaluationOf(outcome, { signal, model, ...more }) };
    };
    await registerModel(fixture('sensors'), of('sensors', 'mixed'));
    await expect(activateModel('sensors', 1, { data, unproven: true })).rejects.toThrow('none may be shown');
    const [sensors, posts] = [
      await registerModel(fixture('sensors'), of('sensors', 'beats')),
      await registerModel(fixture('posts'), of('posts', 'beats')),
    ];
    for (const { kind, version } of [sensors, posts]) await activateModel(kind, version, { data });
    const paths = [
      `${sensors.id}/model.json`,
      `${posts.id}/model.json`,
      `${sensors.id}/evaluation%2Freport.html`,
    ];
    const answers = await Promise.all(
      paths.map((path) => server.call(`GET /api/me/models/${path}`, person.token)),
    );
    expect(answers.map(({ status }) => status)).toEqual([200, 404, 404]);
    const photos = await registerModel(
      fixture('photos'),
      of('photos', 'beats', { settings: { showPhotos: 3 } }),
    );
    expect(readdirSync(join(data, 'models', photos.id, 'evaluation'))).toEqual(['metrics.json']);
  });

  test('once the trial is frozen, a change that reaches participants is an amendment', async () => {
    await freeze(server);
    const before = readdirSync(join(data, 'models'));
    const { model } = JSON.parse(readFileSync(join(fixture('sensors'), 'model.json'), 'utf8'));
    const report = evaluationOf('beats', { signal: 'sensors', model });
    await expect(server.deploy(fixture('sensors'), report)).rejects.toThrow('frozen');
    expect(readdirSync(join(data, 'models'))).toEqual(before);
    expect(await call('POST /models/risk/activate', { version: 1, amendment: ' ' })).toMatchObject({
      status: 400,
    });
    await call('POST /models/risk/activate', { version: 1, amendment: 'Better' });
    const rollBack = async () =>
      (await call('POST /models/risk/rollback', { from: 1, amendment: 'Worse' })).status;
    expect([await rollBack(), await rollBack()]).toEqual([200, 409]);
    expect(await rollBackModel('posts', { data })).toBeUndefined();
    expect(await rows('amendments')).toMatchObject([
      { actor: 'Cal', change: 'activate risk model 1', reason: 'Better' },
      { change: 'roll back from risk model 1 to risk model 2', reason: 'Worse' },
    ]);
  });

  test('the command lists and changes versions', async () => {
    expect((await unlit('models', '--data', data)).stdout).toMatch(
      /^risk 2, active: [\d-]+, by Ada\n {2}Its verdict is mixed\. AUC 0\.710, on simulated data\.$/m,
    );
    expect(
      await unlit('models', 'rollback', 'risk', '--amendment', 'Start over', '--data', data),
    ).toMatchObject({
      code: 0,
      stdout: 'The day-one rule is active.\n',
    });
  });

  test('live calibration has the figures of statsmodels, whatever the assignments', async () => {
    const [first] = (await listModels({ data })).filter(
      ({ kind, version }) => kind === 'risk' && version === 1,
    );
    const longer = await registerModel(riskModel({ horizon: 7_200_000 }), { data });
    const decisions = [];
    for (let index = 0; index < 6; index++) {
      const { id } = await server.join();
      for (let point = 0; point < 10 + 2 * index; point++) {
        const scored = {
          risk: point % 2 ? 0.11 : 0.32,
          outcome: Number(point < index ** 2 / 2),
          treated: point % 2,
        };
        decisions.push(
          decision(id, point, scored),
          decision(id, 100 + point, { ...scored, model: longer.id }),
        );
      }
      decisions.push(
        decision(id, 200, { risk: 0.9 }),
        decision(id, 201, { risk: 0.9, outcome: 1, model: first.id }),
      );
    }
    await inDatabase(server, (db) => db.insertInto('decisions').values(decisions).execute());
    const { body } = await call('GET /calibration');
    // OLS on a constant with cov_type='cluster', then proportion_confint(method='wilson') at the effective size.
    const overall = { outcomes: 90, people: 6, predicted: expect.closeTo(0.215), observed: 29 / 90 };
    expect(body.models).toMatchObject([
      { version: 4, verdict: 'not-comparable', horizonMinutes: 120 },
      { version: 1, verdict: 'too-few', outcomes: 6, overall: null, bands: [] },
      {
        version: 0,
        verdict: 'in-line',
        overall: { ...overall, interval: [expect.closeTo(0.130111561, 8), expect.closeTo(0.601763067, 8)] },
        bands: [{ observed: 13 / 45 }, { observed: 16 / 45 }],
      },
    ]);
    await inDatabase(server, (db) => db.updateTable('decisions').set({ treated: 1 }).execute());
    expect((await call('GET /calibration')).body).toEqual(body);
    await server.save(server.yaml.replace('window_minutes: 60', 'window_minutes: 90'), {
      amendment: 'Longer',
    });
    expect((await call('GET /calibration')).body.models).toEqual([]);
  });

  test('a version can be deleted unless it is in use or part of a running trial, and its number stays taken', async () => {
    const risks = async () => (await listModels({ data })).filter(({ kind }) => kind === 'risk');
    const [fourth, third] = await risks();
    await activateModel('risk', 3, { data, unproven: true, amendment: 'To try it' });
    await activateModel('risk', 2, { data, unproven: true, amendment: 'To try it' });
    await expect(deleteModel('risk', 2, { data })).rejects.toThrow('in use');
    await expect(deleteModel('risk', 4, { data })).rejects.toThrow('still running');
    await expect(deleteModel('risk', 9, { data })).rejects.toThrow('no risk model 9');
    for (let tries = 0; tries < 2; tries++) expect((await call('DELETE /models/risk/3')).status).toBe(204);
    await lockTrial({ data });
    await deleteModel('risk', 4, { data });
    expect((await risks()).map(({ version }) => version)).toEqual([2, 1]);
    expect(readdirSync(join(data, 'models')).filter((id) => id === third.id || id === fourth.id)).toEqual([]);
    const deeds = (await rows('audit')).filter(({ action }) => action.startsWith('delete'));
    expect(deeds).toMatchObject([
      { actor: 'Cal', action: 'delete risk model 3' },
      { action: 'delete risk model 4' },
    ]);
    expect(await rollBackModel('risk', { data, amendment: 'Past the deleted one' })).toBeUndefined();
    expect(await registerModel(riskModel(), { data })).toMatchObject({ version: 5 });
  });

  test.each([
    ['sensors', 'time', 'leave-one-out'],
    ['posts', 'random', 'author'],
    ['posts', 'thread', 'author'],
  ])('an evaluation of %s by --split %s is not taken for one on new people', async (signal, mixed, apart) => {
    const { model } = JSON.parse(readFileSync(join(fixture(signal), 'model.json'), 'utf8'));
    const register = (split) =>
      registerModel(fixture(signal), {
        data,
        report: evaluationOf('beats', { signal, model, settings: { split } }),
      });
    await expect(register(mixed)).rejects.toThrow(`With --split ${mixed}, this does not show`);
    await expect(trainModel(signal, { data, split: mixed })).rejects.toThrow('does not test on new people');
    expect(await register(apart)).toMatchObject({ kind: signal });
  });
});

test('models that were deployed before there were versions are numbered, and can be rolled back', async () => {
  const data = folderWith();
  const file = join(data, 'unlit.db');
  writeFileSync(file, gunzipSync(readFileSync(join(ROOT, 'e2e/fixtures/database-format-1/unlit.db.gz'))));
  const released = new Database(file);
  for (const [id, created, active] of [
    ['z', 1, 0],
    ['a', 2, 0],
    ['m', 3, 1],
  ])
    released.exec(
      `insert into models select '${id}', id, 'sensors', ${created}, '["risk"]', ${active}, 0 from studies`,
    );
  released.close();
  expect(await listModels({ data })).toMatchObject([
    { id: 'm', version: 3, active: true, evaluation: null },
    { id: 'a', version: 2, previous: true },
    { id: 'z', version: 1, previous: false },
  ]);
  expect(await rollBackModel('sensors', { data })).toMatchObject({ id: 'a' });
  expect(await activateModel('sensors', 3, { data })).toMatchObject({ id: 'm', outputs: ['risk'] });
});
