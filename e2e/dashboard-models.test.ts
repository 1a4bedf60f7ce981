import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { registerModel } from '../src/server/index.node.ts';
import { CHROMIUM } from './support/browser.ts';
import { dashboardFor, HOSTILE } from './support/dashboard.ts';
import { evaluationOf, freeze, livedTrial, riskModel, startTrial } from './support/register.ts';
import { inDatabase } from './support/server.ts';

describe.skipIf(!CHROMIUM)('the Models page', () => {
  let server, people;
  beforeAll(async () => {
    server = await startTrial();
    people = await livedTrial(server);
    await freeze(server);
  });
  afterAll(() => server.close());

  test('a coordinator trains, reads, compares, activates, rolls back and deletes', async () => {
    const desk = await dashboardFor(server, 'models', { name: HOSTILE });
    await desk.see('No risk model has been trained yet');
    await desk.see('from 8 people');
    await desk.click('Train a risk model');
    await desk.fill({ Folds: 2 });
    await desk.click('Start training');
    await desk.page.getByText('It made version 1.').waitFor({ timeout: 120_000 });
    await desk.see(`by ${HOSTILE}`);

    const read = async (version) => {
      const opening = desk.page.context().waitForEvent('page');
      await desk.click(`Report of version ${version}, in a new tab`);
      return (await opening).locator('h1').evaluate((heading) => ({
        text: heading.textContent,
        isStyled: getComputedStyle(document.body).margin !== '8px',
        origin: window.origin,
      }));
    };
    expect(await read(1)).toEqual({ text: expect.stringContaining('beat'), isStyled: true, origin: 'null' });

    const verdict = { outcome: 'mixed', headline: HOSTILE, detail: HOSTILE };
    await registerModel(riskModel(), { data: server.data, report: evaluationOf('mixed', { verdict }) });
    await server.call('DELETE /api/me', people[0].token);
    await desk.page.reload();
    await desk.fill({ 'Compare version 1': true, 'Compare version 2': true });
    await desk.see('AUC of the best baseline');

    await desk.click('Activate version 2');
    await desk.fill({ 'Use it although it is unproven': true, 'Reason for the amendment': HOSTILE });
    await desk.click('Activate');
    await desk.page.locator('dialog').waitFor({ state: 'detached' });
    await desk.inspect('Version 2 may have learned from 1 person', 'models');

    await desk.click('Roll back');
    await desk.see('Roll back to the day-one rule?');
    await desk.fill({ 'Reason for the amendment': 'It was no better' });
    await desk.click('Roll back');
    await desk.see('Not yet fitted');
    expect(await inDatabase(server, (db) => db.selectFrom('amendments').selectAll().execute())).toMatchObject(
      [
        { change: 'activate risk model 2, unproven', reason: HOSTILE, actor: HOSTILE },
        { change: 'roll back from risk model 2 to the day-one rule', reason: 'It was no better' },
      ],
    );

    await desk.click('Delete version 2', 'Delete for good');
    await desk.page.getByRole('heading', { name: 'Version 2' }).waitFor({ state: 'detached' });
  });

  test('an analyst may look but not change', async () => {
    const desk = await dashboardFor(server, 'models', { role: 'analyst' });
    await desk.see('Said they smoked');
    expect(
      await desk.page
        .locator('main')
        .getByRole('button', { name: /Train|Activate|Roll|Delete/ })
        .count(),
    ).toBe(0);
  });
});
