import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { faultsOn, NO_FAULTS, sharedBrowser } from './browser.ts';

/** Markup, a script, a formula and a template, short enough for a name. */
export const HOSTILE = `=1+1 <img src=x onerror="alert(1)"> '; -- {{7*7}}`;

const [DESK, PHONE] = [
  { width: 1280, height: 800 },
  { width: 375, height: 720 },
];
/**
 * A browser that nobody has signed in to, unless `token` is given. Call it inside a test, which then fails on any
 * error, alert, CSP violation or request to another origin.
 */
export async function deskAt(url, { token, whole, ...options } = {}) {
  const context = await (await sharedBrowser({ whole })).newContext({
    viewport: DESK,
    locale: 'en-GB',
    timezoneId: 'Europe/London',
    extraHTTPHeaders: token && { authorization: `Bearer ${token}` },
    ...options,
  });
  const [page, faults] = [await context.newPage(), []];
  context.on('request', (request) => new URL(request.url()).origin === url || faults.push(request.url()));
  context.on('weberror', (failure) => faults.push(String(failure.error())));
  context.on('console', (message) => {
    // The browser logs each refusal too, which is the page's to show.
    if (message.type() === 'error' && !/^Failed to load resource/.test(message.text()))
      faults.push(message.text());
  });
  page.on('dialog', (dialog) => {
    if (dialog.type() === 'alert') faults.push(`alert: ${dialog.message()}`);
    return dialog.accept();
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  /** An open dialog is all that can be used. */
  const front = page.locator('dialog[open], body:not(:has(dialog[open]))');
  const layOut = async (size) => {
    await page.setViewportSize(size);
    // A chart is drawn again in the frame after its holder is measured.
    await page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
  };

  const desk = {
    page,
    see: (text) => page.getByText(text).filter({ visible: true }).first().waitFor(),
    text: () => page.locator('main').innerText(),
    /** Buttons, links and tabs, by their exact names. */
    async click(...names) {
      for (const name of names) {
        const named = { name, exact: true };
        const [button, link, tab] = ['button', 'link', 'tab'].map((role) => front.getByRole(role, named));
        await button.or(link).or(tab).click();
      }
    },
    /** Fields by their labels: text to type, an option to choose, or whether to tick. */
    async fill(values) {
      for (const [label, value] of Object.entries(values)) {
        const field = front.getByLabel(label, { exact: true });
        if (typeof value === 'boolean') await field.setChecked(value);
        else if (await field.evaluate(({ tagName }) => tagName === 'SELECT')) await field.selectOption(value);
        else await field.fill(String(value));
      }
    },
    async download(...names) {
      const [file] = await Promise.all([page.waitForEvent('download'), desk.click(...names)]);
      return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
    },
    /** Waits for `text`, then checks the page wide and narrow, light and dark. UNLIT_SCREENSHOTS names a folder for pictures. */
    async inspect(text, name = String(text).replace(/\W+/g, '-')) {
      await desk.see(text);
      await page.locator('.loading').first().waitFor({ state: 'detached' });
      const folder = process.env.UNLIT_SCREENSHOTS;
      const views = [
        ['phone', 'dark', { runOnly: ['color-contrast', 'scrollable-region-focusable'] }],
        ...(folder
          ? [
              ['phone', 'light'],
              ['desk', 'dark'],
            ]
          : []),
        ['desk', 'light', {}],
      ];
      for (const [size, colorScheme, rules] of views) {
        await page.emulateMedia({ colorScheme });
        await layOut(size === 'desk' ? DESK : PHONE);
        if (folder)
          await page.screenshot({ path: join(folder, `${name}.${size}.${colorScheme}.png`), fullPage: true });
        if (rules) expect(await faultsOn(page, rules), `${name}, ${size}, ${colorScheme}`).toEqual(NO_FAULTS);
      }
    },
  };
  return desk;
}

/** The dashboard of a `startStudy()` server at `path`, such as "participants/abc", as someone with `role`. */
export async function dashboardFor(
  server,
  path,
  { role = 'coordinator', name = `The ${role}`, study = server.study, ...options } = {},
) {
  const token = await server.staff(name, role, role === 'admin' ? undefined : study);
  const desk = await deskAt(server.url, { token, ...options });
  const open = (to) => desk.page.goto(`${server.url}/dashboard/#/studies/${study}/${to}`);
  await open(path);
  return { ...desk, open, token };
}
