import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { demoLink, serve } from '../src/server/index.node.ts';
import { withStore } from '../src/store/store.node.ts';
import { updateTrial } from '../src/store/trials.node.ts';
import { CHROMIUM } from './support/browser.ts';
import { deskAt, HOSTILE } from './support/dashboard.ts';
import { folderWith } from './support/files.ts';
import { PUSH_KEYS } from './support/push.mjs';
import { startStudy } from './support/server.ts';

const [ADMIN, COLLEAGUE, PASSWORD] = [`A ${HOSTILE}`, `B ${HOSTILE}`, `${HOSTILE} é`];
const browserTest = test.skipIf(!CHROMIUM);
const choose = (password) => ({ 'New password': password, 'New password again': password });

browserTest(
  'from an empty server to printed invitations, with no terminal and hostile text throughout',
  async () => {
    const data = join(folderWith(), 'data');
    const server = await serve({ data, port: 0, onLog() {} });
    onTestFinished(server.close);
    const desk = await deskAt(server.url);
    const { page } = desk;
    const asked = async (path, body) =>
      (await page.request.fetch(server.url + path, body && { method: 'POST', data: body })).json();

    await page.goto(server.setUpLink);
    await desk.inspect('Welcome to Unlit');
    await desk.fill({ 'Your name': ADMIN, ...choose(PASSWORD) });
    await desk.click('Make the first admin');
    await desk.inspect('Your first study');
    await desk.fill({ Title: HOSTILE, 'Short id': 'pilot' });
    await desk.click('Create study');
    await desk.see('Version 1 in use');

    await desk.click('Staff', 'Invite someone');
    await desk.fill({ Name: COLLEAGUE, 'Role in pilot': 'Coordinator' });
    await desk.click('Make their link');
    const link = await page.getByLabel('Link', { exact: true }).inputValue();
    await desk.click('Done');
    await desk.inspect('Coordinator in pilot');
    await desk.click('Your account', 'Sign out');
    await desk.see('Cannot sign in?');
    await page.goto(link);
    await desk.fill(choose(PASSWORD));
    await desk.click('Save and sign in', 'Protocol');
    expect(await page.getByRole('link', { name: /Staff|Audit|New study/ }).count()).toBe(0);

    const team = `${HOSTILE}\n# not: a comment`;
    await desk.fill({
      'How to reach the study team': team,
      'Information for participants': HOSTILE,
      'Daytime: times a day': 99,
    });
    await desk.inspect(/^Line \d+: schedules\.daytime\.per_day: Give at most 24/, 'protocol-settings');
    await desk.click('Show the line');
    expect(
      await page
        .getByRole('textbox')
        .evaluate((own) => own.value.slice(own.selectionStart, own.selectionEnd)),
    ).toContain('per_day: 99');
    await desk.inspect('Every setting');
    await page.reload();
    await desk.fill({ 'Daytime: times a day': 5, 'Daytime: minutes open': 45 });
    await page.getByLabel(COLLEAGUE).first().check();
    await desk.click('Preview');
    await desk.fill({ Wakes: '09:00', Sleeps: '01:00', 'Time zone': 'Asia/Tehran' });
    await desk.inspect('36 questions', 'protocol-preview');
    // Decision points are on UTC's hours, which are Tehran's half hours.
    expect(await desk.text()).toMatch(/09:30\s+Decision point\s+Randomised/);
    await desk.click('Review and save');
    await desk.see('will be asked again');
    await desk.click('Save');
    await desk.see('Version 2 in use');

    await withStore(data, ({ db }) => updateTrial(db, 'pilot', { frozen: Date.now() }));
    await page.reload();
    await desk.fill({ 'Chance of a message': 0.6 });
    await desk.click('Review and save');
    await desk.fill({ 'Reason for the amendment': HOSTILE });
    await desk.inspect('Amend the protocol');
    await desk.click('Save', 'History');
    await desk.inspect('intervention.probability');
    expect(await desk.text()).toContain(`by ${COLLEAGUE}`);

    await desk.click('Invitations', 'Make invitations');
    await desk.inspect('8 invitations');
    const invitation = await page.locator('.slip code').first().innerText();
    const { protocol } = await asked('/api/invitation', { invitation });
    expect(protocol).toMatchObject({
      title: HOSTILE,
      contacts: { team },
      consent: { version: 2, information: HOSTILE },
    });
    expect((await asked('/api/studies/pilot')).protocol.alerts[0].notify).toContain(COLLEAGUE);
    await page.emulateMedia({ media: 'print' });
    expect(await page.getByRole('button').or(page.getByRole('link')).count()).toBe(0);
    expect(String(await page.pdf({ format: 'A4' })).match(/\/Type \/Page\b/g)).toHaveLength(1);
    await page.emulateMedia({ media: null });

    await page.context().clearCookies();
    await desk.click('Protocol');
    await desk.fill({ Name: ADMIN, Password: 'wrong' });
    await desk.click('Sign in');
    await desk.inspect('do not match');
    await desk.fill({ Password: PASSWORD });
    await desk.click('Sign in', 'Audit log');
    await desk.inspect('Invite 8');
    await desk.fill({ Who: COLLEAGUE, 'Action contains': 'amend' });
    await expect
      .poll(() => page.locator('tbody tr').allInnerTexts(), { timeout: 30_000 })
      .toEqual([expect.stringContaining(`${COLLEAGUE}\tAmend: save protocol 3`)]);
  },
);

browserTest(
  'a demo’s link opens it, marked as simulated, and an alert’s notification reveals nothing',
  async () => {
    const server = await startStudy({
      change: (text) => `simulated: true\n${text}`,
      pushOrigins: ['https://push.invalid'],
    });
    onTestFinished(server.close);
    const desk = await deskAt(server.url, { whole: true, permissions: ['notifications'] });
    const { page } = desk;
    const subscription = {
      endpoint: 'https://push.invalid/1',
      keys: PUSH_KEYS,
    };
    // The browser's own would call its maker's push service.
    await page.addInitScript((own) => {
      PushManager.prototype.subscribe = async () => ({ ...own, toJSON: () => own });
    }, subscription);
    await page.goto(
      await demoLink('Guest', { data: server.data, url: server.url, roles: [{ role: 'admin' }] }),
    );
    await desk.click('Your account', 'Notify me of alerts on this device');
    await desk.inspect('On for this device');
    await desk.see('Simulated');
    const devices = () =>
      withStore(server.data, ({ db }) => db.selectFrom('staff_push').select(['name', 'endpoint']).execute());
    expect(await devices()).toEqual([{ name: 'Guest', endpoint: subscription.endpoint }]);

    const [worker] = page.context().serviceWorkers();
    const shown = await worker.evaluate(() => {
      const calls = [];
      self.registration.showNotification = async (title, { body }) => calls.push([title, body]);
      self.dispatchEvent(
        Object.assign(new PushEvent('push', { data: '{"alert":true}' }), { waitUntil() {} }),
      );
      return calls;
    });
    expect(shown).toEqual([['Unlit', 'Something needs your attention.']]);
    await desk.click('Turn off');
    await desk.see('Notify me');
    expect(await devices()).toEqual([]);
  },
);
