import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../src/core/time.ts';
import { AIDS, answersTo, BASELINE } from './support/answers.mjs';
import { CHROMIUM } from './support/browser.ts';
import { eventually, phoneFor, START, studyFor } from './support/phone.ts';

/** Midnight in London. */
const QUIT = START + 7 * DAY - 6 * HOUR;
const REASON = '<img src=x> for Ada';

/** Every `moment` survey brings a message, and nothing else does. */
const certain = (text) =>
  text
    .replace('alerts_per_day: 3', 'threshold: 0')
    .replace('probability: 0.5', 'probability: 1')
    .replace('every_minutes: 60', 'every_minutes: 1440');

async function trialWith(change) {
  const study = await studyFor({ template: 'trial', change: (text) => change(certain(text)) });
  const [person, phone] = [await study.join(), await phoneFor(study)];
  await person.send(answersTo('baseline', { ...BASELINE, ...AIDS, my_reason: REASON }));
  async function reach(time, survey) {
    study.clock.set(time);
    await study.tick();
    const prompt = (await person.refresh()).prompts.find((own) => own.survey === survey && own.due >= time);
    study.clock.set(prompt.due + MINUTE);
    await study.tick();
  }
  return { study, person, phone, reach };
}

const clockAt = (time) =>
  new Date(time)
    .toLocaleTimeString('en-GB', { timeZone: 'Europe/London', timeStyle: 'short' })
    .replace(/^0/, '');

describe.skipIf(!CHROMIUM)('the app in a trial', () => {
  test('a message follows a survey, waits to be seen, is recorded once, and its outcome is asked', async () => {
    const messages = `messages:
    - { id: own, option: breathe, exercise: breathing, text: "Take a slow minute. You told us: “{my_reason}”" }
    - { id: plain, option: delay, stages: [preparing], text: Wait. }`;
    const { study, person, phone, reach } = await trialWith((text) =>
      text.replace(/options: \[delay.*/, messages),
    );
    await reach(QUIT + 9 * HOUR, 'moment');
    const app = await phone.signIn(person);
    await app.inspect('Answer now');
    await app.tap('Answer now');
    for (const [question, answer] of [
      ['urge', '5, Very strong'],
      ['stressed', '4'],
      ['motivated', '3'],
      ['alcohol', 'Yes'],
      ['someone who is smoking', 'No'],
      ['easily get', 'No'],
      ['Where are you', 'At home'],
    ])
      await app.answer(question, answer);
    // The server decides after the phone's own sync, and there is no push.
    phone.network.meddle = ({ path }, reply) => {
      if (path !== '/api/me') return reply;
      const state = JSON.parse(reply.body);
      return { ...reply, body: JSON.stringify({ ...state, support: { ...state.support, sent: [] } }) };
    };
    await app.tap('Finish');
    await app.see('Your answers are saved');
    await app.tap('Help');
    phone.network.meddle = (_, reply) => reply;
    await app.page.getByText('Your message from').waitFor();
    await app.setVisible(false);
    await app.tap('Close help');
    const [sent] = (await person.refresh()).support.sent;
    expect(sent).toMatchObject({ message: 'own', opened: false });
    expect(await app.text()).not.toContain('Why now?');

    phone.network.online = false;
    await app.setVisible(true);
    await app.see(`You told us: “${REASON}”`);
    for (const { text } of sent.reasons) await app.see(text);
    await app.inspect('Why now?');
    await app.page.emulateMedia({ reducedMotion: 'reduce' });
    await app.tap('Breathe with me');
    const circle = app.page.getByRole('img', { name: 'Breathe in' });
    expect(await circle.evaluate((own) => getComputedStyle(own, '::before').animationName)).toBe('none');
    await app.tap('Yes');
    await app.inspect('Good to hear');
    await app.page.reload();
    await app.see('Good to hear');
    await app.tap('Back to today');
    await app.see('2 records safe on this phone');
    await app.tap(`Your message from ${clockAt(sent.time)}`);
    await app.see('Why now?');

    // Coming back for the outcome survey, the message is not in its way.
    await app.setVisible(false);
    phone.network.online = true;
    await app.setVisible(true);
    await eventually(async () => (await person.refresh()).support.sent).toMatchObject([
      { opened: true, helped: true },
    ]);
    await app.see('Why now?');
    study.clock.set(sent.time + 75 * MINUTE);
    await app.setVisible(true);
    const card = app.page.locator('.card').first();
    await card.getByText('One quick question').waitFor();
    expect(await card.innerText()).not.toContain('minutes');
    await card.getByText('Answer now').click();
    await app.inspect(`between ${clockAt(sent.time)} and ${clockAt(sent.time + HOUR)}?`);
    await app.tap('No', 'Finish');
    await eventually(app.text).toMatch(/^(?!.*waiting).*are saved/s);
    expect((await study.rows('decisions.csv')).filter(({ treated }) => treated === '1')).toMatchObject([
      { message: 'own', opened: '1', helped: '1', outcome: '0' },
    ]);
    expect((await study.rows('log/support.csv')).map(({ action }) => action)).toEqual(['opened', 'rated']);
    expect(await study.rows('log/rejections.csv')).toEqual([]);
  });

  test('help on asking, pauses, a worrying answer and a follow-up', async () => {
    const { study, person, phone, reach } = await trialWith((text) => text.replace(/ {2}daytime:.*/, ''));
    await reach(START, 'evening');
    const app = await phone.signIn(person);
    phone.network.online = false;
    await app.tap('Help', 'Give me something to try');
    const first = await app.page.locator('.message').innerText();
    await app.inspect('Did this help?');
    await app.tap('Not really', 'Try something else');
    const second = await app.page.locator('.message').innerText();
    await app.tap('Close help', 'I’m driving');
    await app.inspect(/Paused for driving until 23:0\d, once this phone has reached/);

    await app.tap('Answer now', '1, Very low');
    await app.inspect('If you need someone now, please call');
    await app.tap('Finish');
    await app.inspect('Your answer is still on this phone');
    expect(await app.page.locator('main a[href="tel:116123"]').count()).toBe(1);
    phone.network.online = true;
    await app.setVisible(true);
    await app.see('The study team is told about answers like this, but nobody is watching live');
    expect(await study.rows('log/alerts.csv')).toMatchObject([{ item: 'mood', answer: '1' }]);
    const [asked, ...later] = await study.rows('log/support.csv');
    expect(later).toMatchObject([{ action: 'rated', support: asked.id, helped: '0' }, { action: 'asked' }]);
    const { protocol, support } = await person.refresh();
    const texts = support.recent.map(
      (id) => protocol.intervention.messages.find((own) => own.id === id).text,
    );
    expect(texts.map((text) => text.replace('{my_reason}', REASON))).toEqual([first, second]);
    expect(first).not.toBe(second);
    expect(support.pause.why).toBe('driving');

    const pause = async () => (await person.refresh()).support.pause;
    await app.tap('Back to today', 'Resume');
    await eventually(pause).toBeNull();
    await app.tap('Pause for a while');
    await app.inspect('For how long?');
    await app.tap('3 hours');
    await app.see(/Paused until Fri,? 2 May, 1:0\d$/);
    expect((await pause()).why).toBe('busy');

    await person.send({ kind: 'settings', changes: { prompts: false } });
    study.clock.set(QUIT + 30 * DAY + 12 * HOUR);
    await study.tick();
    await app.setVisible(true);
    await app.inspect(/A few questions, open until \w+,? 1[12] Jun/);
    expect(await app.text()).not.toContain('Pause');
    await app.see('Tomorrow');
    await app.tap('Answer now');
    await app.see('in the last 7 days?');
    await app.tap('Today', 'I smoked', 'Get some support');
    await app.inspect('Try something else');
  });
});
