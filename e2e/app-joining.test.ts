import { describe, expect, test } from 'vitest';
import { CHROMIUM } from './support/browser.ts';
import { eventually, phoneFor, studyFor } from './support/phone.ts';

const IPHONE = 'Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148';
const oneCriterion = (text) => text.replace(/ {2}- \{ id: (smokes_daily|will_quit).*\n/g, '');

describe.skipIf(!CHROMIUM)('joining', () => {
  test('the first screen takes under 150 kB, compressed', async () => {
    const study = await studyFor();
    const phone = await phoneFor(study, { serviceWorkers: 'block' });
    const app = await phone.open();
    await app.inspect('This app is for people');
    const files = phone.network.requests.filter(({ path }) => path.startsWith('/app/'));
    let bytes = 0;
    for (const { path } of files) {
      const response = await fetch(study.url + path, { headers: { 'accept-encoding': 'gzip' } });
      bytes += Number(response.headers.get('content-length') ?? Number.NaN);
      await response.body.cancel();
    }
    expect(bytes).toBeGreaterThan(50_000);
    expect(bytes).toBeLessThan(150_000);
    await app.tap('Help');
    await app.see('your local emergency number');
  });

  test('neither ineligibility, a lost reply nor lost storage enrols a phantom', async () => {
    const study = await studyFor({ change: oneCriterion });
    const [phone, invitation] = [await phoneFor(study), await study.invite()];
    const app = await phone.open();
    const type = (label, text) => app.page.getByLabel(label).fill(text);
    await type('Invitation code', 'abc');
    await app.tap('Continue');
    await app.see('this has 3');
    await type('Invitation code', '0'.repeat(20));
    await app.tap('Continue');
    await app.see('not known');
    await type('Invitation code', ` ${invitation.toLowerCase()} `);
    await app.tap('Continue', 'Begin', 'No', 'Continue');
    await app.inspect('not a match');
    expect(phone.network.requests.filter(({ path }) => path === '/api/join')).toEqual([]);

    await app.page.goto(`${phone.network.url}/app/#join=${invitation}`);
    await app.tap('Begin', 'Yes', 'Continue');
    await app.see('What you share');
    await app.tap('Continue');
    await app.page.getByLabel('I agree').check();
    await app.tap('Continue');
    await app.inspect('My first smoke-free day');
    await study.save(study.yaml.replace('version: 1', 'version: 2'));
    await app.tap('Join the study');
    await app.see('The study changed while you were joining');
    await app.tap('Begin', 'Yes', 'Continue');
    await app.page.getByLabel('I agree').check();
    await app.tap('Continue');
    await type('smoke-free day', '2025-05-16');
    phone.network.meddle = ({ path }, reply) => (path === '/api/join' ? undefined : reply);
    await app.tap('Join the study');
    await app.see('could not be reached');
    await app.page.reload();
    const code = await app.page.locator('p.code').innerText();

    // Storage is evicted only from an app that is closed.
    await app.page.goto('about:blank');
    await app.send('Storage.clearDataForOrigin', { origin: phone.network.url, storageTypes: 'all' });
    const again = await phone.open(`#join=${invitation}`);
    await again.inspect('already been used');
    await again.page.getByLabel('Recovery code').fill(code);
    await again.tap('Sign in');
    await again.see('How old are you');
    expect(await study.rows('participants.csv')).toMatchObject([{ quit_date: '2025-05-16' }]);
    expect(await study.rows('log/consents.csv')).toMatchObject([{ version: '2', kinds: 'reports' }]);
  });

  test('an app installed on iOS, with storage of its own, opens as the same person', async () => {
    const study = await studyFor();
    const person = await study.join();
    const script = () => {
      if (navigator.storage)
        navigator.storage.persist = async () => {
          window.askedToPersist = true;
          return false;
        };
    };
    const tab = await (await phoneFor(study, { userAgent: IPHONE, script })).signIn(person);
    expect(await tab.page.evaluate(() => window.askedToPersist)).toBe(true);
    await tab.tap('Log a cigarette');
    await tab.setting('This phone');
    await tab.inspect('Tap Share');
    await eventually(() => study.rows('events.csv')).toHaveLength(1);
    const { manifest, data } = await tab.send('Page.getAppManifest');
    const { hash } = new URL(manifest.startUrl);
    expect(JSON.parse(data).start_url).toBeUndefined();

    const installed = await (await phoneFor(study, { userAgent: IPHONE })).open(hash);
    await installed.tap('Sign in');
    await installed.see('Tap Share');
    expect(new URL(installed.page.url()).hash).toBe(hash);
    await installed.tap('Start');
    await installed.see('1 cigarette logged today');
    expect(await study.rows('participants.csv')).toHaveLength(1);
  });

  test('a new consent version is asked again, with nothing ticked', async () => {
    const study = await studyFor();
    const app = await (await phoneFor(study)).signIn(await study.join());

    await study.save(study.yaml.replace('version: 1', 'version: 2'));
    await app.setVisible(true);
    await app.inspect('The study has changed');
    expect(await app.page.getByRole('checkbox', { checked: true }).count()).toBe(0);
    await app.page.getByLabel('I agree').check();
    await app.tap('Continue');
    await app.see('Day 1 of 14');
    expect(await study.rows('log/consents.csv')).toMatchObject([
      { version: '1', kinds: 'reports motion' },
      { version: '2', kinds: 'reports' },
    ]);
  });
});
