import { join } from 'node:path';
import { test } from 'vitest';
import scipy from '../src/signals/photos/fixtures/scipy.json' with { type: 'json' };
import { CHROMIUM, sharedBrowser } from './support/browser.ts';
import { ROOT } from './support/files.ts';
import { expectClose } from './support/numbers.ts';

test.skipIf(!CHROMIUM)('personalising gives the same result in a browser', async () => {
  const page = await (await sharedBrowser()).newPage();
  await page.route('**/*', (route) => {
    const { pathname } = new URL(route.request().url());
    return route.fulfill(
      pathname.endsWith('.js')
        ? { path: join(ROOT, 'dist', pathname) }
        : { contentType: 'text/html', body: '' },
    );
  });
  await page.goto('http://localhost/');
  const confirmed = scipy.labels.map((label, i) => ({
    label,
    embedding: scipy.embeddings[i],
    logOdds: scipy.offsets[i],
  }));
  // As text, since the test runner would rewrite an import in a function.
  const logOdds =
    await page.evaluate(`import('/signals/photos/personal.js').then(({ fitPersonal, personalLogOdds }) => {
    const confirmed = ${JSON.stringify(confirmed)};
    return confirmed.map((sight) => personalLogOdds(fitPersonal(confirmed, 6), sight));
  })`);
  expectClose(logOdds, scipy.logOdds, 1e-4);
});
