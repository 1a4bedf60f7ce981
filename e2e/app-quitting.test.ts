import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DAY } from '../src/core/time.ts';
import { CHROMIUM } from './support/browser.ts';
import { folderWith, ROOT, read } from './support/files.ts';
import { eventually, phoneFor, studyFor } from './support/phone.ts';

const HOSTILE = '<img src=x onerror=alert(1)><b>bold</b>';

describe.skipIf(!CHROMIUM)('the app after the quit date', () => {
  test('cravings, a lapse, progress and help, with the study’s text shown as text', async () => {
    const change = (text) =>
      text
        .replace(/^title: .*/m, `title: "${HOSTILE}"\nsimulated: true`)
        .replace(/team: .*/, `team: "${HOSTILE}"`)
        .replaceAll('At a shop', `"${HOSTILE}"`);
    const study = await studyFor({ change });
    const person = await study.join({ settings: { quitDate: '2025-05-15' } });
    // Two and a half days after midnight in London on the quit date.
    study.clock.set(Date.UTC(2025, 4, 17, 11, 1));
    const smoke = (day, hour) => ({ kind: 'event', event: 'smoke', time: Date.UTC(2025, 4, day, hour) });
    await person.send(smoke(2, 17), smoke(3, 17), smoke(3, 19), smoke(4, 7), smoke(5, 18));
    const app = await (await phoneFor(study)).signIn(person);
    await app.inspect('2 days 12 hours');
    await app.see('Simulated study');
    await app.tap('5, Very strong');
    await app.inspect('Craving (5 of 5) logged');
    await app.tap('Help me through this craving', 'Breathe with me');
    await app.inspect('Nobody is watching this app live');
    const calls = await app.page.locator('dialog a').evaluateAll((links) => links.map(({ href }) => href));
    expect(calls).toEqual(['tel:999', 'tel:116123', 'tel:03001231044']);
    expect(await app.page.locator('dialog').innerText()).toContain(HOSTILE);
    await app.tap('Close help', 'I smoked');
    await app.inspect('This does not undo what you have done');
    await app.tap('Tell us about that moment', HOSTILE, 'Finish');
    await app.see('Your answers are saved');
    await app.tap('Progress');
    await app.inspect('from 18:00 to 21:00');
    // 20 a day for 2.5 days, less the lapse, at £15 for 20.
    expect(await app.text()).toMatch(
      /Smoke-free\s+0 minutes\s+Longest stretch\s+2 days 12 hours\s+Cigarettes not smoked\s+49\s+Money saved\s+£36.75/,
    );
    expect(await app.text()).toContain(HOSTILE);
    expect(await app.page.locator('img, b').count()).toBe(0);

    // Before the quit date it was a cigarette, and no lapse.
    await app.tap('Today', 'Log something earlier');
    await app.page.getByLabel('choose the time').fill('2025-05-18T09:00');
    await app.tap('I smoked');
    await app.see('between the day you joined and now');
    await app.page.getByLabel('choose the time').fill('2025-05-14T09:00');
    await app.send('Animation.setPlaybackRate', { playbackRate: 0 });
    await app.page.getByText('Log a cigarette').dispatchEvent('click');
    await app.see('Cigarette logged, Wed 14 May, 9:00');
    // Time stands still, so this is the second half of a double tap.
    await app.page.getByText('Undo').click({ force: true });
    await app.send('Animation.setPlaybackRate', { playbackRate: 50 });

    await app.tap('Progress', 'See or correct my log');
    await app.inspect('Your log');
    await app.page.getByRole('button', { name: /Remove Craving/ }).click();
    await app.tap('Yes, remove');
    await app.setting('Waking hours');
    await app.page.getByLabel('smoke-free day').fill('2025-05-20');
    await app.tap('Save');
    await app.inspect('Your study code');
    await app.tap('Today');
    await app.inspect('3 days to get ready');
    await eventually(async () => (await study.rows('log/settings.csv')).map((row) => row.quit_date)).toEqual([
      '2025-05-15',
      '2025-05-20',
    ]);
    expect((await study.rows('events.csv')).slice(5)).toMatchObject([
      { event: 'smoke', time: expect.stringMatching(/^2025-05-14T0(7:59|8:00)/) },
      { event: 'lapse' },
    ]);

    study.clock.set(Date.UTC(2025, 8, 1));
    await app.setVisible(true);
    await app.inspect('The study has ended');
    expect(await app.page.locator('main button').count()).toBe(0);
  });

  test('risk is shown only in a phase that shows it, even offline', async () => {
    const change = (text) =>
      `simulated: true\n${text.replace('quit_window: { log: [smoke], show_risk: false', 'quit_window: { log: [smoke], show_risk: true')}`;
    const study = await studyFor({ change });
    const verdict = { outcome: 'beats' };
    for (const signal of ['photos', 'sensors']) {
      const model = join(ROOT, `e2e/fixtures/${signal}-format-1`);
      const outputs = { smoking: { newPeople: { verdict } } };
      const metrics = {
        signal,
        model: JSON.parse(read(model, 'model.json')).model,
        protocol: 'honest',
        simulated: true,
        verdict,
        outputs,
      };
      await study.deploy(model, folderWith({ 'metrics.json': JSON.stringify(metrics) }));
    }
    const phone = await phoneFor(study);
    const app = await phone.signIn(await study.join());
    await app.see('Log each cigarette');
    expect(await app.text()).not.toMatch(/risk|camera/i);

    study.clock.advance(18 * DAY);
    await app.setVisible(true);
    await app.see('five to ten minutes');
    await app.page.evaluate(() => {
      const now = performance.now();
      for (let second = -630; second < 0; second += 3) {
        const event = new DeviceMotionEvent('devicemotion', {
          accelerationIncludingGravity: { x: Math.sin(second), y: 1, z: 9.7 },
          rotationRate: { alpha: 1, beta: 2, gamma: Math.cos(second) },
        });
        dispatchEvent(Object.defineProperty(event, 'timeStamp', { value: now + second * 1000 }));
      }
    });
    await app.inspect(/\d%$/);
    await app.tap('Check this place with the camera');
    await app.inspect('Start the camera');

    phone.network.online = false;
    await app.page.clock.setFixedTime(Date.now() + 2 * DAY);
    await app.tap('Today');
    await app.see('Smoke-free, by your log');
    expect(await app.text()).not.toMatch(/risk|camera/i);
  });

  test('a Sensor Logger address and a recovery code can each be made and ended', async () => {
    const study = await studyFor();
    const person = await study.join();
    const app = await (await phoneFor(study)).signIn(person);
    await app.setting('All-day recording');
    await app.inspect('Which do you have');
    await app.tap('Make my address');
    await app.inspect('No readings yet');
    const { pathname } = new URL(await app.page.locator('.address').innerText());
    const payload = [{ name: 'light', time: study.clock.now() * 1e6, values: { lux: 40 } }];
    const push = async () =>
      (
        await study.call(`POST ${pathname}`, undefined, {
          messageId: 1,
          sessionId: 's',
          deviceId: 'd',
          payload,
        })
      ).status;
    expect(await push()).toBe(200);
    await app.tap('Check now');
    await app.see('Last readings: 6:0');
    await app.tap('Turn my address off');
    await eventually(push).toBe(401);

    await app.setting('Recovery code');
    await app.page.getByText('Show a QR code').click();
    await app.inspect('Copy link');
    const code = () => app.page.locator('p.code').innerText();
    const old = await code();
    await app.tap('Replace it with a new code');
    await eventually(code).not.toBe(old);
    const recover = async (recoveryCode) =>
      (await study.call('POST /api/recover', undefined, { recoveryCode, deviceToken: 'a'.repeat(43) }))
        .status;
    expect([await recover(old), await recover(await code())]).toEqual([404, 200]);
  });

  test('stopping prompts, withdrawing and erasing are three different things', async () => {
    const study = await studyFor();
    const person = await study.join();
    const [phone, second] = [await phoneFor(study), await (await phoneFor(study)).signIn(person)];
    const app = await phone.signIn(person);
    await app.setting('Prompts');
    await app.tap('Stop prompts');
    await eventually(person.refresh).toMatchObject({ status: 'active', prompts: [] });

    phone.network.online = false;
    await app.tap('Today');
    await app.page.getByText('Log a cigarette').dblclick();
    await app.setting('Withdraw');
    await app.inspect('You need no reason');
    await app.page.getByLabel('I understand').check();
    await app.tap('Withdraw');
    await app.see('could not be reached');
    phone.network.online = true;
    await app.tap('Withdraw');
    await app.inspect('You have left the study');
    expect(await study.rows('participants.csv')).toMatchObject([{ status: 'withdrawn' }]);

    await app.tap('See or download my data', 'Look through it here');
    await app.page.locator('li', { hasText: 'Cigarettes and cravings' }).getByText('Show').click();
    await app.inspect('Event: smoke');
    const [download] = await Promise.all([app.page.waitForEvent('download'), app.tap('Download all of it')]);
    expect(JSON.parse(readFileSync(await download.path(), 'utf8')).tables.events).toHaveLength(1);

    await app.tap('Today', 'Sign out of this phone');
    await app.inspect('I have kept my recovery code');
    await app.tap('Today', 'Erase my data');
    await app.inspect('cannot be undone');
    await app.page.getByLabel('I understand').check();
    await app.tap('Erase everything');
    await app.inspect('Your data is erased');
    expect(await study.rows('participants.csv')).toEqual([]);
    const kept = async ({ context }) => JSON.stringify(await context.storageState({ indexedDB: true }));
    expect(await kept(phone)).not.toMatch(/participant|deviceToken/);

    await second.setVisible(true);
    await second.inspect('This phone is signed out');
    await second.tap('Remove everything from this phone');
    await second.see('This app is for people');
  });
});
