import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { abstinence, effect } from '../src/api/index.node.ts';
import { DAY, HOUR } from '../src/core/time.ts';
import { exportStudy } from '../src/server/index.node.ts';
import { saveRecord } from '../src/store/records.ts';
import { updateTrial } from '../src/store/trials.node.ts';
import { answersTo, BASELINE } from './support/answers.mjs';
import { CHROMIUM } from './support/browser.ts';
import { dashboardFor, HOSTILE } from './support/dashboard.ts';
import { folderWith } from './support/files.ts';
import { inDatabase, startStudy } from './support/server.ts';
import { trialPoints } from './support/trial-points.ts';

const [JOINED, QUIT] = [Date.UTC(2025, 0, 1, 12), Date.UTC(2025, 0, 8, 12)];
const NOW = QUIT + 40 * DAY;
const POINTS = trialPoints({ seed: 4, binary: true, effect: -0.5, people: 12, length: 80 });
const RANDOMISED = POINTS.filter(({ available }) => available);
const people = [];
let server, tokens;
let now = JOINED;

const get = async (path, role) => (await server.call(`GET /api/studies/trial/${path}`, tokens[role])).body;
const point = (participant, due, more) => ({
  ...{ participant, due, study: 'trial', time: due, protocol_version: 1, hour: (due % DAY) / HOUR },
  ...{ available: 0, reason: 'asleep', probability: 0, treated: 0, ...more },
});
const record = (db, participant, time, body) =>
  saveRecord(db, participant, { id: randomUUID(), time, received: time, trigger: 'scheduled', ...body });
const followUp = (smoked) =>
  answersTo(
    'follow_up',
    { smoked_7_days: smoked, smoked_since_grace: smoked },
    { prompt: 'follow_up:day28' },
  );

/** Twelve people in the support arm, six controls, and two who withdrew before they had an arm. */
async function runTrial(db) {
  await updateTrial(db, 'trial', { frozen: QUIT });
  for (const [index, { id }] of people.entries()) {
    const arm = index < 12 ? 'support' : index < 18 ? 'control' : null;
    const withdrawn = arm && index !== 0 ? null : QUIT;
    await db
      .updateTable('participants')
      .set({ arm, withdrawn, next_decision: null })
      .where('id', '=', id)
      .execute();
    const baseline = { ...BASELINE, age: 20 + 2 * index, sex: index % 2 ? 'male' : 'female' };
    await record(db, id, JOINED, answersTo('baseline', baseline));
    if (arm && index % 6 > 0) await record(db, id, QUIT + 29 * DAY, followUp(index % 3 === 0 || index > 15));
  }
  await record(db, people[1].id, QUIT + 20 * DAY, { kind: 'event', event: 'lapse' });
  const reading = { id: 'r', kind: 'carbon_monoxide', time: NOW - 10 * DAY, entered: NOW, value: 3 };
  await db
    .insertInto('observations')
    .values({ ...reading, participant: people[2].id, actor: 'Cal', body: '{}' })
    .execute();
  const rows = POINTS.map(({ person, time, available, probability, treated, outcome, last }) =>
    point(people[person].id, QUIT + 8 * HOUR * time, {
      ...{ available, probability, treated, recent_lapse: last, risk: 0.1 + (time % 7) / 20 },
      reason: available ? null : ['asleep', 'low_risk', 'asleep'][time % 3],
      outcome: Number.isNaN(outcome) ? null : outcome,
      delivery: treated ? (time % 10 ? 'pushed' : 'refused') : null,
      opened: treated && time % 2 ? QUIT : null,
    }),
  );
  await db.insertInto('decisions').values(rows).execute();
}

beforeAll(async () => {
  const change = (text) =>
    text
      .replace('control_arm: false', 'control_arm: true')
      .replace(/analysis: .*/, 'analysis: { moderators: [sex], controls: [risk, age] }');
  server = await startStudy({ template: 'trial', change, now: () => now });
  for (let count = 0; count < 20; count++) people.push(await server.join());
  await inDatabase(server, runTrial);
  now = NOW;
  tokens = { admin: await server.staff('Root', 'admin') };
  for (const role of ['analyst', 'coordinator', 'unblinded'])
    tokens[role] = await server.staff(role, role, 'trial');
});
afterAll(async () => {
  await server.close();
  expect(server.logs.filter(({ event }) => event === 'error')).toEqual([]);
});

async function expectSameAsExport({ effect: shown, abstinence: rates }) {
  const study = folderWith();
  await exportStudy({ data: server.data, out: study, now: () => now });
  expect(await effect(study)).toMatchObject({ ...shown, primary: true });
  expect((await abstinence(study)).followUps).toEqual(rates.followUps);
}

test('counts people, assignments and deliveries', async () => {
  const { consort, randomised, delivery, unavailable } = (await get('trial', 'analyst')).figures;
  expect(consort).toMatchObject({
    ...{ invited: 20, joined: 20, waiting: 0, withdrewBefore: 2, randomised: 18, withdrewAfter: 1 },
    arms: [{ people: 12 }, { people: 6 }],
    followUps: [{ due: 18, answered: 15, withdrawn: 1, lost: 2 }, { notYetDue: 18 }],
  });
  const treated = RANDOMISED.filter((own) => own.treated);
  expect(randomised).toMatchObject({ points: RANDOMISED.length, treated: treated.length });
  expect(delivery.ways.refused).toBe(treated.filter(({ time }) => time % 10 === 0).length);
  expect(unavailable[0].points + unavailable[1].points).toBe(POINTS.length - RANDOMISED.length);
});

test('blinded staff get nothing that depends on an outcome', async () => {
  for (const role of ['analyst', 'coordinator', 'admin'])
    expect(await get('trial/effects', role)).toMatchObject({ code: 'forbidden' });
  const flip = () =>
    inDatabase(server, (db) =>
      db
        .updateTable('decisions')
        .set((is) => ({ outcome: is(is.lit(1), '-', is.ref('outcome')) }))
        .where('treated', '=', 1)
        .execute(),
    );
  const before = await get('trial', 'admin');
  await flip();
  expect(await get('trial', 'admin')).toEqual(before);
  await flip();
});

test('the unblinded role gets the numbers of the export, and is audited', async () => {
  const { figures } = await get('trial/effects', 'unblinded');
  expect(figures.effect.effects.map(({ term }) => term)).toEqual(['(Intercept)', 'sex=male']);
  expect(figures.abstinence.followUps[0].rates[2].arms).toMatchObject([
    { abstinent: 2 },
    { abstinent: 7, contradicted: 1 },
  ]);
  await expectSameAsExport(figures);
  const looks = await inDatabase(server, (db) =>
    db.selectFrom('audit').select('actor').where('action', 'like', 'view effects%').execute(),
  );
  expect(looks).toEqual([{ actor: 'unblinded' }]);
});

test.skipIf(!CHROMIUM)(
  'an admin stops prompts, reads an amendment, locks the data and sees the effect',
  async () => {
    await server.save(server.yaml.replace('daily_cap: 4', 'daily_cap: 5'), { amendment: HOSTILE });
    const desk = await dashboardFor(server, 'trial', { role: 'admin' });
    await desk.click('Stop all prompts', 'Stop them');
    await desk.inspect('All prompts have been stopped', 'trial-conduct');
    await desk.click('Resume prompts', 'Resume them', 'Amendments');
    await desk.see(HOSTILE);
    await desk.click('Effects');
    await desk.see('You are blinded');

    const statistician = await dashboardFor(server, 'trial/effects', { role: 'unblinded' });
    await statistician.click('Show the effects');
    await statistician.see('These are interim figures');
    expect(await statistician.text()).not.toMatch(/Stop all prompts|Lock the data/);

    await desk.click('Lock the data');
    await desk.fill({ 'The study’s id': 'tria' });
    await desk.click('Lock');
    await desk.see('Type trial to go ahead');
    await desk.fill({ 'The study’s id': 'trial' });
    await desk.click('Lock');
    await desk.inspect('Being assigned a prompt lowered', 'trial-effects');
    expect(await desk.text()).toContain('Support: 8 of 12, 66.7% (39.1 to 86.2)');
  },
);

test('an answer that arrives after the lock changes nothing', async () => {
  await server.call('POST /api/studies/trial/trial/lock', tokens.admin);
  const before = (await get('trial/effects', 'analyst')).figures;
  now += DAY;
  await inDatabase(server, (db) => record(db, people[6].id, now, followUp(false)));
  expect((await get('trial/effects', 'analyst')).figures).toEqual(before);
  expect((await abstinence(await server.exported())).followUps).toEqual(before.abstinence.followUps);
});

test('a large trial’s figures come from another process, and an erasure drops them at once', async () => {
  const small = (await get('trial/effects', 'analyst')).figures;
  await inDatabase(server, async (db) => {
    for (let batch = 0; batch < 10; batch++) {
      const nights = Array.from({ length: 2001 }, (_, i) => point(people[batch + 2].id, JOINED + i));
      await db.insertInto('decisions').values(nights).execute();
    }
  });
  const ready = () =>
    vi.waitUntil(async () => (await get('trial/effects', 'analyst')).figures, {
      timeout: 30_000,
      interval: 200,
    });
  expect(await ready()).toEqual(small);
  await server.call(`DELETE /api/studies/trial/participants/${people[1].id}`, tokens.coordinator);
  expect(await get('trial', 'analyst')).toMatchObject({ figures: null, updating: true });
  expect((await ready()).effect.people).toBe(11);
  expect((await get('trial', 'analyst')).figures.consort).toMatchObject({
    invited: 20,
    joined: 20,
    erased: 1,
    randomised: 17,
  });
});
