import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import AxeBuilder from '@axe-core/playwright';
import { chromium } from 'playwright-core';

export const CHROMIUM = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
  .find(existsSync);

/** Opens a report at phone width, light and dark, and says what a reader would meet. */
export async function inspectReport(file) {
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  const found = { requests: [], violations: [], overflows: false };
  for (const colorScheme of ['light', 'dark']) {
    const page = await (
      await browser.newContext({ colorScheme, viewport: { width: 375, height: 800 }, bypassCSP: true })
    ).newPage();
    page.on(
      'request',
      (request) => /^(file|data):/.test(request.url()) || found.requests.push(request.url()),
    );
    await page.goto(pathToFileURL(file).href);
    found.violations.push(
      ...(await new AxeBuilder({ page }).analyze()).violations.map(
        ({ id, nodes }) => `${id}: ${nodes[0].html}`,
      ),
    );
    found.overflows ||= await page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
  }
  await browser.close();
  return found;
}
