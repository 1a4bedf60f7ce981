import { describe, expect, onTestFinished, test } from 'vitest';
import { MINUTE } from '../src/core/time.ts';
import { CHROMIUM } from './support/browser.ts';
import { eventually, phoneFor, reachPrompt, studyFor } from './support/phone.ts';
import { mockPushService } from './support/push.mjs';

describe.skipIf(!CHROMIUM)('prompts in the app', () => {
  test('one is postponed once, answered once by two tabs, finished just after expiry, or missed', async () => {
    const study = await studyFor();
    const [person, phone] = [await study.join(), await phoneFor(study)];
    const app = await phone.signIn(person);
    const pass = async (minutes) => {
      study.clock.advance(minutes * MINUTE);
      const fetched = app.page.waitForResponse('**/api/me');
      await app.setVisible(true);
      await fetched;
    };
    expect(await app.text()).not.toContain('Answer now');
    await reachPrompt(study, person);
    await pass(0);
    await app.inspect('open until 23:00');
    await app.tap('In 20 minutes');
    await app.see('We will ask again at 22:21');
    await eventually(app.text).not.toMatch(/Answer now|waiting/);
    await pass(21);
    await app.see('open until 23:00');
    expect(await app.text()).not.toContain('In 20 minutes');

    // Offline, so that only the phone can stop the second answer. The tabs finish in the same instant.
    phone.network.online = false;
    const tabs = [app, await phone.open()];
    for (const tab of tabs) await tab.tap('Answer now', 'Yes');
    await tabs[1].page.evaluate(() => {
      new BroadcastChannel('test').onmessage = () => document.querySelector('form').requestSubmit();
    });
    await app.page.evaluate(() => {
      new BroadcastChannel('test').postMessage('now');
      document.querySelector('form').requestSubmit();
    });
    for (const tab of tabs) await tab.see(/Your answers are saved|Already answered/);
    await tabs[1].page.close();
    await app.tap('Today');
    await app.see('1 record safe on this phone');
    phone.network.online = true;
    await pass(0);
    await eventually(app.text).not.toContain('waiting');

    await reachPrompt(study, person);
    await pass(0);
    await app.tap('Answer now', 'No');
    await pass(65);
    await app.tap('Finish');
    await eventually(() => study.rows('surveys.csv')).toMatchObject([
      { logged_all: '1' },
      { logged_all: '0' },
    ]);

    await reachPrompt(study, person);
    await pass(0);
    await app.tap('Answer now');
    await pass(80);
    await app.inspect('These questions have closed');
    await app.tap('Back to today');
    await app.see('Log each cigarette');
    expect(await app.text()).not.toContain('Answer now');
    expect(await study.rows('log/rejections.csv')).toEqual([]);
  });

  test('a push shows neutral words and brings its prompt; travel moves the clock', async () => {
    const service = await mockPushService();
    onTestFinished(service.close);
    const study = await studyFor({ pushOrigins: [service.origin] });
    const person = await study.join();
    // The browser's real push service is never asked: the subscription is the mock's.
    const script = `PushManager.prototype.subscribe = async () => ({ toJSON: () => (${JSON.stringify(service.subscription)}) })`;
    const phone = await phoneFor(study, { whole: true, script, timezoneId: 'Asia/Tokyo' });
    const app = await phone.signIn(person);
    await eventually(() => study.rows('timezones.csv')).toMatchObject([{ timezone: 'Asia/Tokyo' }]);
    await app.setting('Prompts');
    await app.inspect('Turn on notifications');
    await phone.context.grantPermissions(['notifications']);
    await app.tap('Turn on notifications');
    await app.see('Notifications are on');
    await app.tap('Today');

    // An hour before bedtime in Tokyo, which is nine hours ahead of UTC.
    const { id, due } = await reachPrompt(study, person);
    expect(due).toBe(Date.UTC(2025, 4, 1, 13));
    await study.tick();
    expect(service.got).toHaveLength(1);
    await app.send('ServiceWorker.enable');
    const data = JSON.stringify({ prompt: id });
    await app.send('ServiceWorker.deliverPushMessage', {
      origin: phone.network.url,
      registrationId: '0',
      data,
    });
    await app.see('Answer now');
    const shown = () =>
      app.page.evaluate(async () =>
        (await (await navigator.serviceWorker.ready).getNotifications()).map(({ title, body }) => [
          title,
          body,
        ]),
      );
    await eventually(shown).toEqual([['Unlit', 'There is something for you in the app.']]);
  });
});
