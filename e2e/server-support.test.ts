import { afterEach, expect, test } from 'vitest';
import { DAY, HOUR, isoTime, MINUTE } from '../src/core/time.ts';
import { lockTrial, resumePrompts, serve, stopPrompts } from '../src/server/index.node.ts';
import { answersTo } from './support/answers.mjs';
import { parseCsv, read } from './support/files.ts';
import { mockPushService } from './support/push.mjs';
import { inDatabase, startStudy } from './support/server.ts';

let server, service, person, now;
/** People join on the 23rd, quit on the 24th, and London's clocks go back on the 26th. */
const at = (day, hour) => Date.UTC(2025, 9, day) + hour * HOUR;
const RISKY_MOMENT = {
  urge: 5,
  stress: 5,
  motivation: 1,
  alcohol: true,
  with_smoker: true,
  cigarettes_at_hand: true,
  place: 'bar',
};

async function reach(instant) {
  now = instant;
  await server.tick();
}

async function hourly(until) {
  while (now < until) await reach((Math.floor(now / HOUR) + 1) * HOUR);
}

/** Every point that can be is randomised. */
async function begin(...edits) {
  now = at(23, 20);
  service = await mockPushService(() => now);
  const change = (text) =>
    [['baseline_days: 7', 'baseline_days: 1'], ['alerts_per_day: 3', 'threshold: 0'], ...edits].reduce(
      (own, [from, to]) => own.replace(from, to),
      text,
    );
  server = await startStudy({ template: 'trial', change, pushOrigins: [service.origin], now: () => now });
  server.clock.now = () => now;
  person = await server.join();
  await server.call('PUT /api/me/push', person.token, service.subscription);
}
const ALWAYS = ['probability: 0.5', 'probability: 1'];
const table = async (name) => parseCsv(read(await server.exported(), name));
const decisions = () => table('decisions.csv');
const rowAt = async (instant) => (await decisions()).find(({ due }) => due === isoTime(instant));
const messages = () => service.got.filter(({ payload }) => payload.prompt?.startsWith('support'));

afterEach(async () => {
  await Promise.all([server.close(), service.close()]);
  expect(server.logs.filter(({ event }) => event === 'error')).toEqual([]);
});

test('each hour is logged once through a clock change, with its reason, and only a message is pushed as one', async () => {
  await begin();
  await hourly(at(27, 0));
  const rows = await decisions();
  expect(rows.map(({ due }) => Date.parse(due))).toEqual(
    Array.from({ length: 76 }, (_, hour) => at(23, 21 + hour)),
  );
  const letters = (from, until) =>
    rows
      .filter(({ due }) => due >= isoTime(from) && due < isoTime(until))
      .map(({ reason }) => reason[0] ?? 'R')
      .join('');
  // Awake from 07:00 to 23:00, two hours apart, four a day, and none in the last 75 minutes.
  expect(letters(at(23, 21), at(24, 23))).toBe('nnaaaaaaaRjRjRjRjdddddddaa');
  expect(letters(at(25, 23), at(27, 0))).toBe('aaaaaaaaRjRjRjRjdddddddaa');
  for (const row of rows)
    expect(row).toMatchObject({
      probability: row.reason ? '0' : '0.5',
      model_version: 'unfitted',
      protocol_version: '1',
      outcome: '',
    });
  const treated = rows.filter((row) => row.treated === '1');
  expect(messages().map((push) => isoTime(push.at))).toEqual(treated.map(({ time }) => time));
  for (const row of treated) expect(row).toMatchObject({ available: '1', delivered: '1', opened: '0' });
  const asked = service.got.filter(({ payload }) => payload.prompt.startsWith('outcome'));
  expect(asked.map((push) => isoTime(push.at - HOUR))).toEqual(
    rows.filter(({ reason }) => !reason).map(({ time }) => time),
  );
});

test('opening, rating and the outcome are logged, until the lock', async () => {
  await begin(['probability: 0.5', 'probability: 0.999999']);
  await reach(at(24, 8));
  const [sent] = (await person.refresh()).support.sent;
  expect(sent).toMatchObject({
    time: now,
    expires: now + HOUR,
    opened: false,
    helped: null,
    reasons: expect.any(Array),
  });
  await person.send({ kind: 'support', action: 'rated', support: sent.id, helped: true });
  await reach(at(24, 9));
  const outcomeOf = async () => (await person.refresh()).prompts.find(({ survey }) => survey === 'outcome');
  const prompt = await outcomeOf();
  expect(prompt).toMatchObject({ since: at(24, 8), due: now, postponeMinutes: 0 });
  await person.send(answersTo('outcome', { smoked: false }, { prompt: prompt.id }));
  expect(await rowAt(at(24, 8))).toMatchObject({
    message: sent.message,
    opened: '1',
    helped: '1',
    outcome: '0',
    outcome_time: isoTime(now),
  });

  await hourly(at(24, 11));
  await lockTrial({ data: server.data });
  await person.send(answersTo('outcome', { smoked: true }, { prompt: (await outcomeOf()).id }));
  await hourly(at(24, 14));
  expect((await decisions()).slice(-2)).toMatchObject([
    { due: isoTime(at(24, 10)), available: '1', outcome: '' },
    { due: isoTime(at(24, 11)) },
  ]);
});

test('after downtime points are missed, a stale message is not sent, and a clock put back repeats nothing', async () => {
  await begin(ALWAYS);
  // A random survey may be due in the same round.
  service.statuses.push(429, 429, 429);
  await reach(at(24, 8));
  service.statuses.length = 0;
  await server.close();
  now = at(26, 12) + 16 * MINUTE;
  Object.assign(
    server,
    await serve({ data: server.data, port: 0, now: () => now, onLog() {}, pushOrigins: [service.origin] }),
  );
  for (const instant of [now, at(26, 10), at(26, 11), at(26, 12), at(26, 13) + 14 * MINUTE])
    await reach(instant);
  const rows = (await decisions()).filter(({ due }) => due >= isoTime(at(24, 8)));
  expect(rows.map(({ reason }) => reason)).toEqual(['', ...Array(52).fill('missed'), '']);
  expect(rows[0]).toMatchObject({ treated: '1', delivered: '0' });
  expect(rows[1]).toMatchObject({ available: '0', treated: '0', risk: '' });
  expect(messages().map((push) => push.at)).toEqual([at(24, 8), now]);
});

test('a fresh answer is a decision point, and raises the risk; one uploaded late is not', async () => {
  await begin(['threshold: 0', 'threshold: 1']);
  await reach(at(24, 5));
  const [first, second] = (await person.refresh()).prompts.filter(({ survey }) => survey === 'moment');
  await hourly(first.due);
  now = Math.max(now, first.due) + 1000;
  await person.send(answersTo('moment', RISKY_MOMENT, { prompt: first.id }));
  await server.tick();
  const [before, after] = (await decisions()).slice(-2);
  expect(after).toMatchObject({ due: isoTime(now), reason: 'low_risk', threshold: '1' });
  expect(Number(after.risk)).toBeGreaterThan(2 * Number(before.risk));
  await hourly(second.due + HOUR);
  now += 1000;
  expect(
    (await person.send(answersTo('moment', RISKY_MOMENT, { prompt: second.id, time: second.due }))).rejected,
  ).toEqual([]);
  await server.tick();
  expect(await rowAt(now)).toBeUndefined();
});

test('the cache of a person’s past changes no score, also after an undo or a back-dated report', async () => {
  await begin();
  const twin = await server.join();
  const lapse = { kind: 'event', event: 'lapse' };
  const id = crypto.randomUUID();
  const deeds = [
    [{ ...lapse, id }],
    [],
    [{ kind: 'undo', target: id }],
    [{ ...lapse, time: at(24, 7) }],
    [{ kind: 'event', event: 'craving' }],
    [],
  ];
  for (const [hour, records] of deeds.entries()) {
    for (const own of [person, twin]) await own.send(...records);
    await inDatabase(server, (db) =>
      db.deleteFrom('recollections').where('participant', '=', twin.id).execute(),
    );
    await reach(at(24, 8 + hour));
  }
  const rows = (await decisions()).filter(({ risk }) => risk);
  const [cached, fresh] = [person, twin].map((own) =>
    rows
      .filter(({ participant }) => participant === own.id)
      .map(({ risk, recent_lapse }) => [risk, recent_lapse]),
  );
  expect(cached).toEqual(fresh);
  expect(new Set(cached.map(([risk]) => risk)).size).toBeGreaterThan(3);
  expect(cached.at(-1)[1]).toBe('1');
});

test('a pause holds back randomisation and pushes until it ends', async () => {
  await begin(ALWAYS);
  await reach(at(24, 8));
  now += 50 * MINUTE;
  await person.send({ kind: 'pause', minutes: 600, why: 'driving' });
  const pushed = service.got.length;
  await reach(at(24, 9));
  expect(service.got).toHaveLength(pushed);
  expect((await person.refresh()).support.pause).toEqual({ until: at(24, 18) + 50 * MINUTE, why: 'driving' });
  now += 5 * MINUTE;
  // The older one arrives last.
  await person.send(
    { kind: 'pause', minutes: 0, why: 'busy' },
    { kind: 'pause', minutes: 600, why: 'busy', time: now - 1000 },
  );
  await server.tick();
  expect(service.got.slice(pushed).map(({ payload }) => payload.prompt)).toContain(`outcome:${at(24, 8)}`);
  await reach(at(24, 10));
  expect((await decisions()).slice(-2).map(({ reason }) => reason)).toEqual(['driving', '']);
});

test('one switch stops every prompt', async () => {
  await begin(ALWAYS);
  await reach(at(24, 8));
  await stopPrompts({ data: server.data });
  const pushed = service.got.length;
  expect(await person.refresh()).toMatchObject({ prompts: [], support: { sent: [] } });
  await hourly(at(24, 23));
  expect(service.got).toHaveLength(pushed);
  expect(new Set((await decisions()).slice(-15).map(({ reason }) => reason))).toEqual(new Set(['stopped']));
  await resumePrompts({ data: server.data });
  await hourly(at(25, 12));
  expect(new Set(service.got.slice(pushed).map(({ payload }) => payload.prompt.split(':')[0]))).toEqual(
    new Set(['support', 'outcome', 'moment']),
  );
});

test('the first randomisation freezes the protocol', async () => {
  await begin();
  const capped = (cap) => server.yaml.replace('daily_cap: 4', `daily_cap: ${cap}`);
  await reach(at(24, 3));
  expect(await server.save(capped(3))).toMatchObject({ version: 2 });
  await reach(at(24, 8));
  await expect(server.save(capped(2))).rejects.toThrow('frozen at the first randomisation');
  await expect(
    server.save(capped(2).replace('control_arm: false', 'control_arm: true'), { amendment: 'Why not' }),
  ).rejects.toThrow('cannot change');
  await server.save(capped(2), { amendment: 'Too many surveys' });
  await reach(at(24, 9));
  expect((await decisions()).slice(-2).map((row) => row.protocol_version)).toEqual(['2', '3']);
  expect(read(await server.exported(), 'study.yaml')).toMatch(
    /frozen: 2025-10-24T08:00:00Z[\s\S]*change: save protocol 3\s+reason: Too many surveys/,
  );
});

test('a control arm is half the people, who get the outcome survey and no message', async () => {
  await begin(ALWAYS, ['control_arm: false', 'control_arm: true']);
  const people = [person];
  while (people.length < 8) people.push(await server.join());
  await reach(at(24, 8));
  const arms = new Map((await table('participants.csv')).map(({ participant, arm }) => [participant, arm]));
  expect([...arms.values()].sort()).toEqual([...Array(4).fill('control'), ...Array(4).fill('support')]);
  for (const own of people) {
    const { support, prompts } = await own.refresh();
    expect(support.sent).toHaveLength(arms.get(own.id) === 'control' ? 0 : 1);
    expect(prompts.filter(({ survey }) => survey === 'outcome')).toHaveLength(1);
  }
});

test('a follow-up stays open for days, also for someone who has stopped their prompts, who gets no push', async () => {
  await begin();
  await person.send({ kind: 'settings', changes: { prompts: false } });
  await reach(at(24, 12) + 30 * DAY);
  const { prompts } = await person.refresh();
  expect(prompts).toMatchObject([
    { id: 'follow_up:day28', due: at(24, 9) + 28 * DAY, expires: at(24, 7) + 35 * DAY },
  ]);
  expect(service.got).toEqual([]);
});

test('a worrying answer alerts the named staff, even if it came too late, or else whoever can be reached', async () => {
  await begin(['notify: [coordinator]', 'notify: [Nia]']);
  for (const name of ['Nia', 'Cal']) {
    await server.staff(name, 'coordinator', 'trial');
    const subscription = service.subscriptionOf(name);
    await inDatabase(server, (db) =>
      db
        .insertInto('staff_push')
        .values({ name, endpoint: subscription.endpoint, subscription: JSON.stringify(subscription) })
        .execute(),
    );
  }
  const alerted = async (mood, more) => {
    service.got.length = 0;
    await person.send(answersTo('evening', { mood }, more));
    await server.tick();
    return service.got.filter(({ payload }) => payload.alert).map(({ to }) => to);
  };
  expect(await alerted(2)).toEqual([]);
  expect(await alerted(1)).toEqual(['Nia']);
  expect(await alerted(1, { prompt: 'evening:2025-01-01:1' })).toEqual(['Nia']);
  await server.staff('Nia', 'none');
  expect(await alerted(1)).toEqual(['Cal']);
  expect(await table('log/alerts.csv')).toHaveLength(3);
});
