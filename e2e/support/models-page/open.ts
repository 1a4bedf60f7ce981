import { readFileSync } from 'node:fs';
import { readProtocol } from '../../../src/trial/read-protocol.ts';
import { PHOTOS_PROTOCOL } from '../../../src/trial/templates/photos.ts';

export function stateWith(models, more = {}) {
  return {
    participant: 'p1',
    protocol: readProtocol(PHOTOS_PROTOCOL, 'study.yaml'),
    settings: { timezone: 'UTC' },
    baseline: null,
    events: [],
    models,
    ...more,
  };
}

/** A new phone. `errors` gathers what its page and workers throw or log, such as breaches of the policy. */
export async function openPage(browser, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 390, height: 844 }, ...options });
  const page = await context.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (line) => line.type() === 'error' && errors.push(line.text()));
  await page.goto(url);
  return { page, errors };
}

export function base64Of(file) {
  return readFileSync(file, 'base64');
}
