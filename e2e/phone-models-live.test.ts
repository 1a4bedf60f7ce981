import { join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { CHROMIUM } from './support/browser.ts';
import { copyOf, folderWith, ROOT } from './support/files.ts';
import { launch, openPage, stateWith } from './support/models-page/open.ts';
import { serveModelsPage } from './support/models-page/serve.mjs';

const PHOTOS = join(ROOT, 'e2e/fixtures/photos-format-1');
const PATIENTLY = { timeout: 30_000 };

describe.skipIf(!CHROMIUM)('the live camera', () => {
  let browser, site;

  const show = (page, outputs, id = 'photos', more = {}) =>
    page.evaluate((state) => showLive(state), stateWith({ photos: { id, outputs } }, more));
  const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
  const percentIn = async (page) => Number((await page.getByText(/\d%/).first().innerText()).match(/\d+/)[0]);
  const cameras = (page) => page.evaluate(() => window.tracks.map(({ readyState }) => readyState));
  const violationsIn = async (page) =>
    (await new AxeBuilder({ page }).analyze()).violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);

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
      launch(),
      serveModelsPage(folderWith(), { photos: PHOTOS, damaged }),
    ]);
  });

  afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));

  afterAll(async () => {
    await browser?.close();
    site?.close();
  });

  test('shows only the allowed outputs, with a heat map, accessibly, and sends nothing', async () => {
    const { page, errors } = await start(['smoking', 'outside']);
    await percentIn(page);
    expect(await page.locator('label').allInnerTexts()).toEqual([
      expect.stringMatching(/^A place for smoking\s.*\d%/s),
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
      expect(await violationsIn(page)).toEqual([]);
    }
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    expect(site.requests.filter((line) => !/^GET \/(app|api\/me\/models)\//.test(line))).toEqual([]);
    expect(errors).toEqual([]);
  });

  test('answers move the estimate, outlast a reload offline, belong to one person and can be forgotten', async () => {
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
    site.downloads = false;
    await reopen();
    await estimate().toBeGreaterThan(55);
    await reopen({ participant: 'someone else' });
    expect(await percentIn(page)).toBe(before);
    site.downloads = true;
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
    expect(await violationsIn(page)).toEqual([]);
    await page.context().grantPermissions(['camera']);
    await press(page, 'Try again');
    expect(await percentIn(page)).toBeGreaterThan(0);
  });

  test.each(['missing', 'damaged'])('says so when the model is %s, and stops the camera', async (id) => {
    const { page } = await start(['smoking'], id);
    expect(await page.getByRole('alert').innerText()).toContain('The model could not be loaded');
    await expect.poll(() => cameras(page), PATIENTLY).toEqual(['ended']);
  });
});
