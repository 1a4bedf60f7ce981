// From asking for a page's address until its content is there, with the app's own files in the browser's cache.
import { readFileSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { HEADLESS_SHELL } from '../../e2e/support/chromium.mjs';
import { here } from '../harness.mjs';
import { idOf, STUDY } from '../large-study.mjs';

export const SCREENS_LEFT_OUT = {
  camera: 'the `camera` benchmark has it',
  message: 'it needs a message that is still open',
};

const INNER_PAGES = `participants/{participant} trial/effects trial/amendments community/labelling community/members
  community/members/member0 community/recommendations community/sources`;

function namesIn(file, pattern, from = '', until = undefined) {
  const text = readFileSync(here(`../src/web/${file}`), 'utf8');
  const part = text.slice(text.indexOf(from), until && text.indexOf(until));
  const names = [...part.matchAll(pattern)].map(([, name]) => name);
  if (names.length === 0) throw new Error(`No page was found in ${file}.`);
  return names;
}

function dashboardPages() {
  const named = (...span) => namesIn('dashboard/frame/pages.ts', /id: '(\w+)'/g, ...span);
  const ofStudy = [...named('STUDY_PAGES', 'SERVER_PAGES'), ...INNER_PAGES.split(/\s+/)];
  return [
    ...ofStudy.map((name) => [name, `studies/${STUDY}/${name}`]),
    ...named('SERVER_PAGES').map((name) => [name, name]),
  ];
}

/** Runs in the page. */
function shownAt(selector) {
  return document.querySelector(selector) && !document.querySelector('.loading') && performance.now();
}

async function timeOf(page, url, selector = 'main h1') {
  await page.goto('about:blank');
  await page.goto(url, { waitUntil: 'commit' });
  const ms = await (await page.waitForFunction(shownAt, selector)).jsonValue();
  const failure = await page.getByText(/^(Try again|Nothing here)$/).count();
  if (failure > 0) throw new Error(`${url} shows a failure.`);
  return { ms };
}

async function timeDashboard(browser, { url, staffToken, person, note }) {
  const page = await browser.newPage({ extraHTTPHeaders: { authorization: `Bearer ${staffToken}` } });
  await timeOf(page, `${url}/dashboard/#/studies/${STUDY}/today`);
  for (const [name, path] of dashboardPages())
    note(
      `Dashboard: ${name}`,
      await timeOf(page, `${url}/dashboard/#/${path.replace('{participant}', idOf(person))}`),
    );
  await page.close();
}

async function timeApp(browser, { url, recoveryCode, state, note }) {
  const page = await browser.newPage({ viewport: { width: 375, height: 720 }, isMobile: true });
  note('App: first visit', await timeOf(page, `${url}/app/#recover=${recoveryCode}`));
  for (const name of ['Sign in', 'Start']) await page.getByRole('button', { name, exact: true }).click();
  await page.getByRole('link', { name: 'Progress' }).waitFor();
  const event = state.events.at(-1).id;
  const ids = { lapse: event, after: event, prompt: state.prompts[0].id };
  for (const name of ['today', ...namesIn('participant/member.tsx', /\['([\w-]+)', [A-Z]/g)]) {
    if (name in SCREENS_LEFT_OUT) continue;
    const address = `${url}/app/#/${name}/${encodeURIComponent(ids[name] ?? '')}`;
    note(`App: ${name}`, await timeOf(page, address, name === 'data' ? 'main .list' : undefined));
  }
  await page.close();
}

export async function timePages(setting) {
  const browser = await chromium.launch({ executablePath: HEADLESS_SHELL, args: ['--disable-gpu'] });
  try {
    await timeDashboard(browser, setting);
    await timeApp(browser, setting);
  } finally {
    await browser.close();
  }
}
