import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { effect } from '../src/api/index.node.ts';
import { DAY, HOUR, MINUTE } from '../src/core/time.ts';
import { enrol, respond, send } from '../src/server/demo/crowd.node.ts';
import { serve } from '../src/server/index.node.ts';
import { simulateOptions } from '../src/simulate/options.ts';
import { Quitter } from '../src/simulate/trial/quitter.ts';
import { CHROMIUM } from './support/browser.ts';
import { deskAt, HOSTILE } from './support/dashboard.ts';
import { folderWith, parseCsv, read } from './support/files.ts';
import { eventually, phoneFor } from './support/phone.ts';
import { seedPeople } from './support/seeds.ts';
import { unzip } from './support/zip.ts';

const JOINED = Date.UTC(2025, 5, 2, 12);

test.skipIf(!CHROMIUM)('from an empty server to an exported trial result, in the browser', async () => {
  let now = JOINED;
  const options = { port: 0, now: () => now, onLog() {}, durable: false };
  const data = join(folderWith(), 'data');
  const server = await serve({ data, ...options });
  onTestFinished(server.close);
  const desk = await deskAt(server.url);
  await desk.page.goto(server.setUpLink);
  await desk.fill({ 'Your name': HOSTILE, 'New password': HOSTILE, 'New password again': HOSTILE });
  await desk.click('Make the first admin');
  await desk.fill({ Title: HOSTILE, 'Short id': 'pilot' });
  await desk.click('Create study');
  await desk.see('Version 1 in use');
  await desk.click('Invitations', 'Make invitations');
  await desk.see('8 invitations');
  const invitations = await desk.page.locator('.slip code').allInnerTexts();

  const { protocol } = await (await desk.page.request.get(`${server.url}/api/studies/pilot`)).json();
  const venue = { url: server.url, now: () => now };
  const simulation = simulateOptions.parse({ riskRatio: 1 });
  const people = [];
  for (const [index, invitation] of invitations.entries()) {
    const quitter = new Quitter(index, simulation, protocol, Math.floor(JOINED / DAY));
    // Often enough that so small a trial has smoking under both assignments.
    quitter.cigarettes = (from) => ((Math.floor(from / HOUR) + index) % 3 === 0 ? [] : [from]);
    people.push(await enrol(venue, quitter, invitation, ['reports']));
  }
  await seedPeople(
    data,
    people.map(({ id }) => id),
  );
  const [reader, ...others] = people;
  const stateOf = async ({ token }) =>
    (await fetch(`${server.url}/api/me`, { headers: { authorization: `Bearer ${token}` } })).json();
  let asked;
  for (let hour = 0; hour < 24 || (!asked && hour < 200); hour++) {
    now = JOINED + 7 * DAY + hour * HOUR;
    await server.tick();
    for (const person of others) await send(venue, person, await respond(venue, person));
    asked = (await stateOf(reader)).prompts.find(({ survey, due }) => survey === 'outcome' && due === now);
  }

  now += MINUTE;
  const phone = await phoneFor(server);
  const app = await phone.open(`#recover=${reader.recoveryCode}`);
  await app.tap('Sign in', 'Start');
  await app.page.locator('.card', { hasText: 'One quick question' }).getByText('Answer now').click();
  await app.tap('Yes', 'Finish');
  await eventually(
    async () => (await stateOf(reader)).prompts.find(({ id }) => id === asked.id).answered,
  ).toBe(true);

  await desk.page.reload();
  await desk.click('Trial', 'Effects');
  await desk.see('You are blinded');
  await desk.click('Lock the data');
  await desk.fill({ 'The study’s id': 'pilot' });
  await desk.click('Lock');
  await desk.see('Relative risk');
  const shown = await desk.text();
  await desk.click('Export');
  const study = join(unzip((await desk.download('Download the study')).bytes), 'pilot');

  const [{ estimate }] = (await effect(study)).effects;
  expect(shown).toContain(Math.exp(estimate).toFixed(3));
  const outcomes = parseCsv(read(study, 'decisions.csv')).filter(
    (row) => row.participant === reader.id && row.outcome,
  );
  expect(outcomes).toMatchObject([{ available: '1', outcome: '1' }]);
});
