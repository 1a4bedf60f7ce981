import { pathToFileURL } from 'node:url';
import AxeBuilder from '@axe-core/playwright';
import { chromium } from 'playwright-core';
import { CHROMIUM, HEADLESS_SHELL } from './chromium.mjs';
import { atFileEnd } from './files.ts';

export { CHROMIUM };

// The address bar's pop-ups cost a second for each context. The rest are Playwright's own, which this flag replaces.
const UNWANTED =
  `WebUIOmniboxPopup WebUIOmniboxAimPopup SpareRendererForSitePerProcess AimEnabled LensOverlay MediaRouter
  OptimizationHints NetworkTimeServiceQuerying PaintHolding DestroyProfileOnBrowserClose HttpsUpgrades
  HttpsFirstBalancedModeAutoEnable AvoidUnnecessaryBeforeUnloadCheckSync`.split(/\s+/);

/** With a made-up camera. Notifications and motion need the `whole` browser. */
export function launchOptions({ whole = false, asksForCamera = false } = {}) {
  return {
    executablePath: whole ? CHROMIUM : HEADLESS_SHELL,
    args: [
      '--disable-gpu',
      `--disable-features=${UNWANTED}`,
      '--use-fake-device-for-media-stream',
      ...(asksForCamera ? [] : ['--use-fake-ui-for-media-stream']),
    ],
  };
}

const browsers = new Map();

/** One of each kind serves a whole test file. */
export function sharedBrowser(kind = {}) {
  const options = launchOptions(kind);
  const key = JSON.stringify(options);
  if (!browsers.has(key)) {
    const launched = chromium.launch(options);
    browsers.set(key, launched);
    atFileEnd(async () => {
      browsers.delete(key);
      await (await launched).close();
    });
  }
  return browsers.get(key);
}

/** What axe finds with these options of its own, and whether the page is wider than its window. */
export async function faultsOn(page, options = {}) {
  if (!(await page.evaluate(() => 'axe' in window)))
    await new AxeBuilder({ page }).setLegacyMode().withRules('document-title').analyze();
  return page.evaluate(async (own) => {
    const { violations } = await window.axe.run({ resultTypes: ['violations'], iframes: false, ...own });
    const { scrollWidth, clientWidth } = document.documentElement;
    return {
      violations: violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      overflows: scrollWidth > clientWidth,
    };
  }, options);
}

export const NO_FAULTS = { violations: [], overflows: false };
/** All that a second colour scheme can change. */
export const ONLY_COLOURS = { runOnly: ['color-contrast'] };

/** Opens a report at phone width, light and dark, and says what a reader would meet. */
export async function inspectReport(file) {
  const page = await (await sharedBrowser()).newPage({
    viewport: { width: 375, height: 800 },
    bypassCSP: true,
  });
  const requests = [];
  page.on('request', (request) => /^(file|data):/.test(request.url()) || requests.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  const light = await faultsOn(page);
  await page.emulateMedia({ colorScheme: 'dark' });
  const dark = await faultsOn(page, ONLY_COLOURS);
  await page.close();
  return {
    requests,
    violations: [...light.violations, ...dark.violations],
    overflows: light.overflows || dark.overflows,
  };
}
