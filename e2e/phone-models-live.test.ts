import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { CHROMIUM, faultsOn, NO_FAULTS, sharedBrowser } from './support/browser.ts';
import { copyOf, folderWith, ROOT } from './support/files.ts';
import { openPage, stateWith } from './support/models-page/open.ts';
import { serveModelsPage } from './support/models-page/serve.mjs';
import { startStudy } from './support/server.ts';

const PHOTOS = join(ROOT, 'e2e/fixtures/photos-format-1');
const PATIENTLY = { timeout: 30_000 };

describe.skipIf(!CHROMIUM)('the live camera', () => {
  let browser, site;

  const show = (page, outputs, id = 'photos', more = {}) =>
    page.evaluate((state) => showLive(state), stateWith({ photos: { id, outputs } }, more));
  const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
  const percentIn = async (page) => Number((await page.getByText(/\d%/).first().innerText()).match(/\d+/)[0]);
  const cameras = (page) => page.evaluate(() => window.tracks.map(({ readyState }) => readyState));

  async function start(outputs, id = 'photos', permissions = ['camera']) {
    const opened = await openPage(browser, site.url, { permissions });
    await opened.page.evaluate(() => {
      const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
      window.tracks = [];
      navigator.mediaDevices.getUserMedia = async (wanted) => {
        const stream = await open(wanted);
        window.tracks.push(...stream.getTracks());
        return stream;
      };
    });
    await show(opened.page, outputs, id);
    await press(opened.page, 'Start the camera');
    return opened;
  }

  beforeAll(async () => {
    const damaged = copyOf(PHOTOS, { 'model.onnx': () => 'not a network' });
    [browser, site] = await Promise.all([
      sharedBrowser({ asksForCamera: true, whole: true }),
      serveModelsPage(folderWith(), { photos: PHOTOS, damaged }),
    ]);
  });

  afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));

  afterAll(() => site?.close());

  test('in the app it shows only proven outputs and a heat map, accessibly, offline too, and sends nothing', async () => {
    const server = await startStudy({
      template: 'photos',
      change: (text) => `simulated: true\n${text.replace('show_risk: false', 'show_risk: true')}`,
    });
    onTestFinished(server.close);
    const judged = (outcome) => ({ newPeople: { verdict: { outcome } } });
    const metrics = {
      ...{ signal: 'photos', model: 'quiteye', protocol: 'honest', simulated: true },
      verdict: { outcome: 'beats' },
      outputs: { smoking: judged('beats'), craving: judged('does-not-beat'), outside: judged('beats') },
    };
    await server.deploy(PHOTOS, folderWith({ 'metrics.json': JSON.stringify(metrics) }));
    const person = await server.join();
    const answers = { age: 40, cigarettes_per_day: 10, minutes_to_first: 20, smokes: ['home'] };
    await person.send({ kind: 'answers', survey: 'baseline', protocolVersion: 1, answers });

    const { page, errors } = await openPage(browser, `${server.url}/app/#recover=${person.recoveryCode}`, {
      permissions: ['camera'],
      timezoneId: 'Europe/London',
    });
    await page.locator('button[type=submit]').click();
    await press(page, 'Start');
    await page.getByRole('link', { name: /camera/ }).click();
    const sent = [];
    page.on('request', (request) => request.postData() && sent.push(request.url()));
    await press(page, 'Start the camera');
    await percentIn(page);
    expect(await page.locator('label').allInnerTexts()).toEqual([
      expect.stringMatching(/^Smoking\s.*\d%/s),
      expect.stringMatching(/^Outside\s.*\d%/s),
    ]);
    expect(await page.locator('main').innerText()).toMatch(
      /never leaves your phone.*relative to how the study/s,
    );
    const tint = await page
      .locator('canvas')
      .evaluate((canvas) => [
        ...canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data,
      ]);
    expect(tint).toHaveLength(7 * 7 * 4);
    expect(new Set(tint.filter((_, i) => i % 4 === 3)).size).toBeGreaterThan(3);

    await page.getByRole('radio', { name: /Outside/ }).check();
    await page.getByRole('group', { name: 'Is this outside?' }).getByText('Yes').click();
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme });
      expect(await faultsOn(page)).toEqual(NO_FAULTS);
    }
    expect({ sent, errors }).toEqual({ sent: [], errors: [] });

    await page.evaluate(() => navigator.serviceWorker.ready);
    await page.context().setOffline(true);
    await page.reload();
    await press(page, 'Start the camera');
    expect(await percentIn(page)).toBeGreaterThan(0);
  });

  test('answers move the estimate, outlast a reload, belong to one person and can be forgotten', async () => {
    // The stored model's craving output ignores the picture, so it stays put while the fake camera's moves.
    const { page } = await start(['craving']);
    const before = await percentIn(page);
    const estimate = () => expect.poll(() => percentIn(page), PATIENTLY);
    // One "no" where p = 0.43 moves the log-odds by d = −sigmoid(logit(p) + d) = −0.35, to a risk of 0.35.
    expect(before).toBe(45);
    await press(page, 'No');
    await estimate().toBe(35);
    await press(page, 'Undo');
    await estimate().toBe(before);
    for (let count = 0; count < 3; count++) await press(page, 'Yes');
    await estimate().toBeGreaterThan(55);

    const reopen = async (more = {}) => {
      await page.reload();
      await show(page, ['craving'], 'photos', more);
      await press(page, 'Start the camera');
    };
    await reopen();
    await estimate().toBeGreaterThan(55);
    await reopen({ participant: 'someone else' });
    expect(await percentIn(page)).toBe(before);
    await reopen();
    await press(page, 'Forget my answers');
    await estimate().toBe(before);
    await page.evaluate(() => models.forgetModels());
    expect(await page.evaluate(() => indexedDB.databases())).toEqual([]);
  });

  test('the camera stops while the page is hidden, on request, and when the study stops showing risk', async () => {
    const { page } = await start(['smoking']);
    const become = (value) =>
      page.evaluate((state) => {
        Object.defineProperty(document, 'visibilityState', { value: state, configurable: true });
        document.dispatchEvent(new Event('visibilitychange'));
      }, value);
    const states = () => expect.poll(() => cameras(page), PATIENTLY);
    await percentIn(page);
    await become('hidden');
    await states().toEqual(['ended']);
    await become('visible');
    await states().toEqual(['ended', 'live']);
    await press(page, 'Stop the camera');
    await states().toEqual(['ended', 'ended']);
    await press(page, 'Start the camera');
    await percentIn(page);
    await show(page, []);
    await states().toEqual(['ended', 'ended', 'ended']);
    await expect.poll(() => page.workers(), PATIENTLY).toEqual([]);
  });

  test('says so when the camera is refused, and can try again', async () => {
    const { page } = await start(['smoking'], 'photos', []);
    expect(await page.getByRole('alert').innerText()).toContain('The camera is not allowed');
    expect(await faultsOn(page)).toEqual(NO_FAULTS);
    await page.context().grantPermissions(['camera']);
    await press(page, 'Try again');
    expect(await percentIn(page)).toBeGreaterThan(0);
  });

  test('says so when the model cannot load, and stops the camera', async () => {
    const { page } = await start(['smoking'], 'damaged');
    expect(await page.getByRole('alert').innerText()).toContain('The model could not be loaded');
    await expect.poll(() => cameras(page), PATIENTLY).toEqual(['ended']);
  });
});
