import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DAY } from '../src/core/time.ts';
import { passwordLink } from '../src/server/index.node.ts';
import { newToken } from '../src/trial/codes.ts';
import { answersTo } from './support/answers.mjs';
import { CHROMIUM } from './support/browser.ts';
import { dashboardFor, deskAt, HOSTILE } from './support/dashboard.ts';
import { runningTrial } from './support/running-trial.ts';

describe.skipIf(!CHROMIUM)('a coordinator’s day', () => {
  let server, people;
  beforeAll(async () => {
    const hostile = JSON.stringify(HOSTILE);
    ({ server, people } = await runningTrial({
      people: 3,
      words: HOSTILE,
      change: (text) =>
        text
          .replace('"How has your mood been today?"', hostile)
          .replace('title: Your day', `title: ${hostile}`)
          .replace('probability: 0.5', 'probability: 0.99'),
    }));
    const lapse = { kind: 'event', event: 'lapse' };
    await people[0].send(answersTo('evening', { mood: 1 }), lapse, lapse, lapse);
    await people[1].send({ ...lapse, time: Math.round(server.clock.now()) + DAY });
  });
  afterAll(() => server.close());

  test('from an alert on Today to the person, their records and their export', async () => {
    const [{ id }, other] = people;
    // With a real session, as a download sends the cookie and nothing else.
    const desk = await deskAt(server.url);
    await server.staff(HOSTILE, 'coordinator');
    await desk.page.goto(await passwordLink(HOSTILE, { data: server.data, url: server.url }));
    await desk.fill({ 'New password': `${HOSTILE} é`, 'New password again': `${HOSTILE} é` });
    await desk.page.keyboard.press('Enter');
    await desk.inspect('1 open alert', 'today');
    expect(await desk.text()).toMatch(
      /=1\+1 <img.* 1 \(1 is Very low[\s\S]*3 lapses logged[\s\S]*Its time is in the future/,
    );
    await desk.click('Acknowledge');
    await desk.page.getByText('1 open alert').waitFor({ state: 'detached' });

    await desk.click('Participants');
    await desk.fill({ Search: 'LAPSES' });
    expect(await desk.text()).not.toContain(other.id);
    await desk.click(id);
    await desk.see('hidden until the data lock');
    expect(await desk.text()).not.toContain('Message:');
    await desk.fill({ 'Show what they were assigned': true });
    await desk.see('They said that it helped');
    await desk.click('Tue 10');
    await desk.inspect('The day’s limit was reached', 'timeline');
    expect(await desk.text()).toMatch(/09:00\s+Message: “.*\s+Randomised to a message, with a 99% chance/);
    await desk.click('Earlier week');
    await desk.see('Mon 2');
    await desk.click('Mon 2');
    await desk.page.getByText('Answers', { exact: true }).click();
    await desk.page.locator('details').getByText(HOSTILE).waitFor();

    await desk.click('Health', 'Record a reading');
    await desk.fill({ When: '2025-06-11T09:00', 'Reading (ppm)': 41, Note: HOSTILE });
    await desk.click('Save');
    await desk.see('has not yet come');
    await desk.fill({ When: '2025-06-10T09:00' });
    await desk.click('Save');
    await desk.see('10 or more');
    await desk.click('Correct');
    await desk.fill({ 'Reading (ppm)': 4, Reason: HOSTILE });
    await desk.click('Save');
    await desk.page.getByText('Corrections (1)').click();
    await desk.click('Record an adverse event');
    await desk.fill({
      Severity: 'Severe',
      'Related to the study': 'Possibly',
      Course: 'Ongoing',
      Serious: true,
    });
    await desk.fill({ 'What happened': HOSTILE });
    await desk.click('Save');
    await desk.inspect('Severe, serious, possibly related, ongoing', 'health');
    expect(await desk.text()).toContain(
      `${HOSTILE} corrected “41 ppm, 10 Jun 2025, 09:00, ${HOSTILE}”. Reason: ${HOSTILE}`,
    );
    await desk.click('Completion and payment', 'Record a payment');
    await desk.fill({ 'Amount (GBP)': 12.5, Note: HOSTILE });
    await desk.click('Save');
    await desk.inspect('£12.50 in all', 'payment');

    await desk.click('Export');
    await desk.fill({ 'Find a column': 'mood' });
    await desk.inspect(HOSTILE, 'export');
    expect(await desk.text()).toContain('the answers to outcome and follow-up surveys');
    expect(String((await desk.download('adverse_events')).bytes)).toContain(
      `severe,1,possibly,ongoing,"'=1+1 <img`,
    );
    const { name, bytes } = await desk.download('Download the study');
    expect([name, bytes.includes('trial/dictionary.csv')]).toEqual([
      'trial-2025-06-10-csv-blinded.zip',
      true,
    ]);
  });

  test('reissuing access, withdrawing and erasing', async () => {
    const { id, token } = people[2];
    const desk = await dashboardFor(server, `participants/${id}`);
    await desk.click('Access', 'Reissue access', 'Reissue');
    await desk.inspect('Their new access', 'access');
    const [, recoveryCode] = /#recover=(\w+)/.exec(await desk.page.locator('dialog').innerText());
    expect((await server.call('GET /api/me', token)).status).toBe(401);
    const { body } = await server.call('POST /api/recover', undefined, {
      recoveryCode,
      deviceToken: newToken(),
    });
    expect(body.participant).toBe(id);
    await desk.click('Done', 'Withdraw', 'Withdraw');
    await desk.see('Withdrew 10 Jun 2025');
    await desk.click('Erase');
    await desk.fill({ 'Type their id to confirm': HOSTILE });
    await desk.click('Erase for good');
    await desk.see('That is not this person’s id.');
    await desk.fill({ 'Type their id to confirm': id });
    await desk.click('Erase for good');
    await desk.inspect('2 people', 'participants');
    await desk.page.setViewportSize({ width: 320, height: 720 });
    expect(await desk.page.locator('.scroller').evaluate((own) => own.scrollWidth - own.clientWidth)).toBe(0);
    await desk.open(`participants/${encodeURIComponent(HOSTILE)}`);
    await desk.see('This study has no such participant.');
  });
});
