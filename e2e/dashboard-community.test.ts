import { afterAll, beforeAll, expect, test } from 'vitest';
import { csvCell } from '../src/core/csv.ts';
import { CHROMIUM } from './support/browser.ts';
import { dashboardFor, HOSTILE } from './support/dashboard.ts';
import { read } from './support/files.ts';
import { activatePosts, discourseOf, discoursePost, simulatedForum, withForum } from './support/forum.ts';
import { startStudy } from './support/server.ts';

let server, forum;
beforeAll(async () => {
  [server, forum] = await Promise.all([startStudy({ change: withForum }), simulatedForum()]);
});
afterAll(() => server.close());

test.skipIf(!CHROMIUM)('a manager goes from an empty page to a member who needs support', async () => {
  const desk = await dashboardFor(server, 'community', { name: HOSTILE });
  const { page } = desk;
  const escaped = HOSTILE.replaceAll('<', '&lt;');
  await desk.see('No posts yet');

  await desk.click('Add your forum', 'Connect Discourse');
  const secret = await page.getByLabel('Secret', { exact: true }).inputValue();
  expect(await page.getByLabel('Payload URL').inputValue()).toBe(
    `${server.url}/api/studies/sensors/community/discourse`,
  );
  const send = discourseOf(server, secret);
  const wrote = (id, text, daysAgo) =>
    send(
      'post_created',
      discoursePost(id, `${text} ${escaped}`, {
        username: HOSTILE,
        topic_title: HOSTILE,
        created_at: new Date(server.clock.now() - daysAgo * 864e5).toISOString(),
      }),
    );
  await wrote(1, 'It has been 20 days since my last cigarette.', 9);

  // Two coders differ, by keyboard, and a third decides.
  await desk.click('Labelling');
  await desk.see('It has been 20 days');
  await page.keyboard.press('3');
  await desk.see('Nothing for you to label');
  await page.keyboard.press('u');
  await desk.inspect(`last cigarette. ${HOSTILE}`, 'queue');
  await page.keyboard.press('1');
  await desk.see('Saved as “not smoking”');
  for (const [name, choice] of [
    ['Bea', 'Unclear'],
    ['Cy', 'Clearly not smoking'],
  ]) {
    const coder = await dashboardFor(server, 'community/labelling', { role: 'analyst', name });
    await coder.click(choice);
    await coder.see('Nothing for you to label');
    expect(await coder.page.getByRole('tab').allInnerTexts()).toEqual(['Overview', 'Labelling']);
  }
  await page.reload();
  await desk.see('1 settled label');
  await desk.see(`${HOSTILE} and Bea`);

  await desk.click('Sources');
  await desk.see('Connected');
  expect(await page.content()).not.toContain(secret);
  const upload = async (name, text) => {
    await page.getByLabel('Files').setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
    await desk.click('Import');
    await desk.see(name.slice(0, 8));
  };
  await upload(`${HOSTILE}.csv`, `id,thread,time,text\n1,1,${csvCell(HOSTILE)},Hello\n`);
  await upload('posts.jsonl', read(forum.folder, 'posts.jsonl'));
  await desk.see(/row 2: .*onerror/);
  await desk.inspect(/\d+ posts added, 0 updated/, 'sources');
  await server.tick();
  await desk.click('Overview');
  await desk.see('No model reads these posts yet');

  await activatePosts(server, forum.model);
  await wrote(2, 'I relapsed last night and bought a pack. I am smoking again.', 1);
  await server.tick();
  await page.reload();
  await desk.see('Nobody to name');

  const person = await server.join();
  await desk.click('Members');
  await desk.fill({ 'Name in the forum': HOSTILE.slice(0, 30) });
  await desk.click('Search', HOSTILE);
  await desk.see('Not opted in');
  expect(await desk.text()).not.toMatch(/relapse|guess/i);
  await desk.fill({ 'How they agreed': HOSTILE, 'Participant’s id': HOSTILE });
  await desk.click('Record opt-in', 'Link');
  await desk.see('This study has no such participant.');
  await desk.fill({ 'Participant’s id': person.id });
  await desk.click('Link');
  await desk.see(`This is ${person.id}`);
  await desk.inspect('Stage: after a relapse', 'member');

  await desk.open('community');
  await page.getByRole('row', { name: `${HOSTILE} After a relapse` }).waitFor();
  await desk.inspect('not a quit rate', 'overview');
  await desk.click(HOSTILE, 'Withdraw opt-in', 'Withdraw');
  await desk.see('Not opted in');
  await desk.click('Erase member', 'Erase');
  await desk.see('Nobody has opted in');
  await desk.click('Recommendations');
  await desk.see('Nothing to recommend yet');
});
