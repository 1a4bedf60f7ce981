import { describe, expect, test } from 'vitest';
import { CHROMIUM } from './support/browser.ts';
import { eventually, phoneFor, reachPrompt, studyFor } from './support/phone.ts';

const uploadsGet =
  (reply) =>
  ({ path }) =>
    path === '/api/me/records' ? reply : undefined;

describe.skipIf(!CHROMIUM)('the outbox', () => {
  test('a refused record is set aside, visibly, and blocks no other', async () => {
    const study = await studyFor();
    const [person, phone] = [await study.join(), await phoneFor(study)];
    const prompt = await reachPrompt(study, person);
    const app = await phone.signIn(person);
    // A network's sign-in page acknowledges nothing.
    phone.network.refuse = uploadsGet({ status: 200, body: '<h1>Log in to our wi-fi</h1>' });
    await app.tap('Answer now', 'Yes', 'Finish', 'Log a cigarette');
    await app.setting('Prompts');
    await app.tap('Stop prompts', 'Today');
    await app.see('3 records safe on this phone');

    // Meanwhile another device answers, and a proxy takes against any batch with the settings in it.
    await person.send({
      kind: 'answers',
      survey: 'check_in',
      protocolVersion: 1,
      prompt: prompt.id,
      answers: { logged_all: false },
    });
    phone.network.refuse = ({ body }) => (body.includes('"settings"') ? { status: 413 } : undefined);
    await app.tap('Log a cigarette', '2 records not accepted by the study');
    await app.inspect('This prompt was already answered');
    await app.see('Nothing is waiting');
    expect(await study.rows('events.csv')).toHaveLength(2);
    expect(await study.rows('surveys.csv')).toMatchObject([{ logged_all: '0' }]);

    phone.network.refuse = () => undefined;
    await app.page.locator('section', { hasText: 'settings' }).getByText('Try again').click();
    await eventually(async () => (await person.refresh()).settings.prompts).toBe(false);
    await app.tap('Discard', 'Today');
    await eventually(app.text).not.toContain('not accepted');
  });

  test('a record that the server fails on is kept and blocks no other; two tabs share a cigarette’s survey', async () => {
    const study = await studyFor({
      change: (text) => text.replace('baseline: { log: [smoke],', '$& after_smoking: lapse,'),
    });
    const [person, phone] = [await study.join(), await phoneFor(study)];
    const app = await phone.signIn(person);
    const failure = { status: 500, body: JSON.stringify({ code: 'failed', message: 'It went wrong.' }) };
    phone.network.refuse = ({ body }) => (body.includes('"settings"') ? failure : undefined);
    await app.setting('Prompts');
    await app.tap('Stop prompts', 'Today', 'Log a cigarette');
    await app.see('Where were you?');
    const other = await phone.open(new URL(app.page.url()).hash);
    await app.tap('At home', 'Finish');
    await eventually(() => study.rows('surveys.csv')).toHaveLength(1);
    await other.tap('At a shop', 'Finish');

    await app.setting('Outbox');
    await app.tap('Send now');
    await app.see('It went wrong');
    await app.see('Waiting: 1 record');
    phone.network.refuse = () => undefined;
    await app.tap('Send now');
    await app.see('Nothing is waiting');
    expect((await person.refresh()).settings.prompts).toBe(false);
    expect(await study.rows('events.csv')).toHaveLength(1);
    expect(await study.rows('surveys.csv')).toMatchObject([{ place: 'home' }]);
  });

  test('an update waits for a safe moment, replaces the code in every tab and keeps the outbox', async () => {
    const study = await studyFor();
    const phone = await phoneFor(study);
    const app = await phone.signIn(await study.join());
    const other = await phone.open('#/progress');
    phone.network.refuse = uploadsGet({ status: 503 });
    await app.tap('Log a cigarette');

    const RELEASE = {
      '/app/index.html': [/<title>Unlit/, '<title>Unlit 2'],
      '/app/service-worker.js': [/"revision":"\w+","url":"index.html"/, '"revision":"2","url":"index.html"'],
    };
    phone.network.meddle = ({ path }, reply) =>
      RELEASE[path] ? { ...reply, body: String(reply.body).replace(...RELEASE[path]) } : reply;
    await app.setVisible(true);
    await app.inspect('A new version is ready');
    expect(await app.page.title()).toBe('Unlit');
    await app.tap('Update');
    for (const { page } of [app, other]) await page.waitForFunction(() => document.title === 'Unlit 2');
    await app.see('1 record safe on this phone');

    phone.network.refuse = () => undefined;
    await app.setVisible(true);
    await eventually(app.text).not.toContain('waiting');
    expect(await study.rows('events.csv')).toHaveLength(1);
    expect(phone.network.requests.filter(({ path }) => /wasm|onnx/.test(path))).toEqual([]);

    // Nor does this release stand in the way of a later one's migration.
    const stores = await app.page.evaluate(
      () =>
        new Promise((resolve) => {
          indexedDB.open('unlit', 2).onsuccess = ({ target }) => resolve([...target.result.objectStoreNames]);
        }),
    );
    expect(stores).toEqual(['account', 'drafts', 'keys', 'outbox', 'rejected']);
  });

  test('motion is in the study’s units, and tagged with why the app was open', async () => {
    const study = await studyFor();
    const [person, phone] = [await study.join(), await phoneFor(study, { whole: true })];
    const move = (tab) => tab.fakeMotion({ accelerometer: [1, -2, 9.5], gyroscope: [0.5, -1, 2] });
    const readings = (tab, count) =>
      tab.page.evaluate(
        (left) =>
          new Promise((resolve) => {
            addEventListener(
              'devicemotion',
              ({ rotationRate }) => rotationRate?.alpha && --left === 0 && resolve(),
            );
          }),
        count,
      );
    const triggers = async () => [
      ...new Set((await study.rows('sensors.csv')).map(({ trigger }) => trigger)),
    ];
    const app = await phone.signIn(person, move);
    await readings(app, 5);
    await app.setVisible(false);
    await eventually(triggers).toEqual(['continuous']);
    const row = (await study.rows('sensors.csv')).at(-1);
    for (const [name, value] of Object.entries({
      acc_x: 1,
      acc_y: -2,
      acc_z: 9.5,
      gyro_x: 0.5,
      gyro_y: -1,
      gyro_z: 2,
    }))
      expect(Number(row[name]), name).toBeCloseTo(value, 2);

    const prompt = await reachPrompt(study, person);
    await app.setVisible(true);
    await app.see('Answer now');
    await readings(app, 5);
    await app.setVisible(false);
    await eventually(triggers).toEqual(['continuous', 'scheduled']);

    // A burst that was stored before the tap is the report's too. A reading 21 seconds on ends the burst.
    study.clock.set(prompt.expires + 3_600_000);
    const before = (await study.rows('sensors.csv')).length;
    await app.setVisible(true);
    await readings(app, 5);
    await app.page.evaluate(() => {
      const late = new DeviceMotionEvent('devicemotion', {
        accelerationIncludingGravity: { x: 7, y: null, z: null },
      });
      dispatchEvent(Object.defineProperty(late, 'timeStamp', { value: performance.now() + 21_000 }));
    });
    await app.tap('Log a cigarette');
    await app.setVisible(false);
    await eventually(async () =>
      (await study.rows('sensors.csv')).filter(({ acc_x }) => acc_x === '7'),
    ).toMatchObject([{ acc_y: '', trigger: 'report' }]);
    const visit = (await study.rows('sensors.csv')).slice(before);
    expect(visit.length).toBeGreaterThan(5);
    expect(visit.filter(({ trigger }) => trigger !== 'report')).toEqual([]);
  });
});
