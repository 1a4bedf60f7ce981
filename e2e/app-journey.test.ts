import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CHROMIUM } from './support/browser.ts';
import { parseCsv, ROOT, read } from './support/files.ts';
import { eventually, phoneFor, reachPrompt, studyFor } from './support/phone.ts';

const SURROUNDINGS = [
  ['smoking now', 'Yes'],
  ['urge', '4'],
  ['feel', '2'],
  ['Where are you', 'At a shop'],
  ['outside', 'Yes'],
  ['doing', 'Relaxing'],
  ['with you', 'Nobody'],
  ['alcohol', 'No'],
  ['caffeine', 'Yes'],
  ['allowed', 'No'],
];

describe.skipIf(!CHROMIUM)('the app, from end to end', () => {
  test('join, log and answer a photo survey offline, restart, reconnect: each record is exported once', async () => {
    const study = await studyFor({ template: 'photos' });
    const phone = await phoneFor(study, { onDisk: true });
    let app = await phone.open(`#join=${await study.invite()}`);
    await app.inspect('You are invited to');
    await app.tap('Begin');
    await app.inspect('18 or older');
    await app.answer('18 or older', 'Yes');
    await app.answer('every day', 'Yes');
    await app.tap('Continue');
    await app.inspect('What taking part means');
    expect(await app.page.getByRole('checkbox', { checked: true }).count()).toBe(0);
    await app.page.getByLabel('I agree').check();
    await app.page.getByLabel('numbers from my photos').check();
    await app.tap('Continue');
    await app.page.getByLabel('sleep').fill('00:30');
    await app.tap('Join the study');
    await app.inspect('Keep your recovery code');
    await app.tap('I have kept it somewhere safe');
    await app.inspect('How old');
    await app.answer('How old', 40);
    await app.answer('sex', 'Skip');
    await app.answer('usual day', 25);
    await app.answer('after waking', 10);
    await app.answer('cost', 14.5);
    await app.inspect('Where do you usually smoke');
    await app.page.getByLabel('At home').check();
    await app.tap('Finish');
    await app.inspect('Set up this phone');
    await app.tap('Start');
    expect(app.page.url()).not.toContain('join');
    expect((await app.send('Page.getInstallabilityErrors')).installabilityErrors).toEqual([]);
    await app.page.waitForFunction(() => navigator.serviceWorker.controller);
    await eventually(() =>
      app.page.evaluate(async () => (await (await caches.open('unlit-models')).keys()).length),
    ).toBe(3);

    phone.network.online = false;
    await app.page.reload();
    await app.tap('Log a cigarette', 'Undo');
    await app.see('That log is removed');
    await app.tap('Log a cigarette');
    await app.inspect('Never photograph people');
    await app.see('Never answer while driving');
    await app.tap('Open the camera');
    await app.inspect('Point at your surroundings');
    await app.tap('Take the photo');
    await app.inspect('Is nobody in it');
    await app.tap('Use this photo');
    for (const [index, [question, answer]] of SURROUNDINGS.entries()) {
      if (index === 1 || index === 3) await app.inspect(question);
      if (index === 5) await app.see(question).then(() => app.page.reload());
      await app.answer(question, answer);
    }
    await app.tap('Finish');
    await app.see('Your answers are saved');
    await app.tap('Log something earlier');
    await app.inspect('How long ago');
    await app.tap('2 hours', 'Log a cigarette');
    await app.inspect('5 records safe on this phone');

    await phone.switchOff();
    app = await phone.open();
    await app.see('2 cigarettes logged today');
    await app.see('5 records safe on this phone');
    expect(await study.rows('events.csv')).toEqual([]);

    // The server stores them, but the phone does not hear so, and must send them again.
    phone.network.meddle = ({ path }, reply) => (path === '/api/me/records' ? undefined : reply);
    phone.network.online = true;
    await app.page.evaluate(() => dispatchEvent(new Event('online')));
    await eventually(() => study.rows('events.csv')).toHaveLength(2);
    await app.see('5 records safe on this phone');
    phone.network.meddle = (_, reply) => reply;
    await app.page.reload();
    await app.see('2 cigarettes logged today');
    await eventually(app.text).not.toContain('waiting to be sent');

    const folder = await study.exported();
    const table = (name) => parseCsv(read(folder, `${name}.csv`));
    // 25 a day scores 2, and so do 10 minutes.
    expect(table('participants')).toMatchObject([
      {
        timezone: 'Europe/London',
        age: '40',
        sex: '',
        hsi: '4',
        pack_price: '14.5',
        smokes_home: '1',
        smokes_bar: '0',
      },
    ]);
    expect(table('log/settings')).toMatchObject([{ wakes: '08:00', sleeps: '00:30' }]);
    const [earlier, later, ...others] = table('events').map(({ time }) => Date.parse(time));
    expect(others).toEqual([]);
    expect((later - earlier) / 3_600_000).toBeCloseTo(2, 1);
    expect(table('surveys')).toMatchObject([{ trigger: 'report', urge: '4', affect: '2', caffeine: '1' }]);
    expect(table('photos')).toMatchObject([
      { file: '', location: 'shop', smoking: '1', craving: '1', permitted: '0', outside: '1' },
    ]);
    const { id, features } = JSON.parse(read(folder, 'photo_features.jsonl'));
    expect([id, features.length]).toEqual([table('photos')[0].id, 64]);
    expect(phone.network.requests.filter(({ body }) => /jpeg|\/9j\//.test(body))).toEqual([]);
  });

  test('a photo leaves only with the study’s setting and consent, and can be skipped', async () => {
    const change = (text) =>
      text
        .replace('upload_photos: false', 'upload_photos: true')
        .replace('  kinds:\n', '  kinds:\n    photos: The photos.\n')
        .replace(/ {6}- \{ id: (urge|affect|outside|alcohol|caffeine|permitted),.*\n/g, '')
        .replace(/ {6}(craving|permitted|outside|location): .*\n/g, '')
        .replace(
          / {6}- id: place.*(?=\nschedules:)/s,
          '      - { id: note, type: text, optional: true, question: Anything else? }',
        );
    const study = await studyFor({ template: 'photos', change });
    const person = await study.join({ consent: { version: 1, kinds: ['reports', 'photos'] } });
    const phone = await phoneFor(study);
    await reachPrompt(study, person);
    const app = await phone.signIn(person);

    await app.tap('Answer now');
    await app.see('The photo is sent to the study');
    await app.tap('Open the camera', 'Take the photo', 'Use this photo', 'Yes');
    await app.inspect('Anything else');
    await app.page.getByRole('textbox').fill('<b>bold</b>');
    await app.tap('Finish', 'Log a cigarette', 'Skip the photo', 'Yes', 'Finish');
    await eventually(() => study.rows('surveys.csv')).toMatchObject([
      { trigger: 'random' },
      { trigger: 'report' },
    ]);
    expect(await study.rows('photos.csv')).toMatchObject([
      { trigger: 'random', file: expect.stringMatching(/jpg$/) },
    ]);

    // Consent is taken back while a photo waits.
    phone.network.refuse = ({ path }) => (path === '/api/me/records' ? { status: 503 } : undefined);
    await app.page.evaluate(() => {
      navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', 'NotAllowedError'));
    });
    await app.tap('Log a cigarette', 'Open the camera');
    await app.inspect('could not open the camera');
    await app.page
      .getByLabel('camera app')
      .setInputFiles(join(ROOT, 'e2e/fixtures/photos-format-1/input/sim001-1-1.jpg'));
    await app.tap('Use this photo', 'Yes', 'Finish');
    await eventually(
      () => new Set(phone.network.requests.flatMap(({ body }) => body.match(/"jpeg":".*?"/) ?? [])).size,
    ).toBe(2);
    await app.setting('What I share');
    await app.inspect('version 1 of the consent form');
    await app.page.getByLabel('photos themselves').uncheck();
    await app.tap('Save');
    await app.see('Your study code');
    phone.network.requests.length = 0;
    phone.network.refuse = () => undefined;
    await app.page.reload();
    await eventually(() => study.rows('surveys.csv')).toHaveLength(3);
    expect(phone.network.requests.filter(({ body }) => /jpeg|features/.test(body))).toEqual([]);
    await app.tap('Today', 'Log a cigarette');
    await app.see('Are you smoking now');
    await app.setting('My data');
    await app.tap('Look through it here');
    await app.page
      .locator('li', { hasText: /^Answers/ })
      .getByText('Show')
      .click();
    await app.see('Note: <b>bold</b>');
  });
});
