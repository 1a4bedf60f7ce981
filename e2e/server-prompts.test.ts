import { afterEach, beforeEach, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../src/core/time.ts';
import { serve } from '../src/server/index.node.ts';
import { openPusher } from '../src/server/prompts/push.node.ts';
import { withStore } from '../src/store/store.node.ts';
import { answersTo, SMOKE } from './support/answers.mjs';
import { parseCsv, read } from './support/files.ts';
import { mockPushService } from './support/push.mjs';
import { startStudy } from './support/server.ts';

let server, service, person;
const local = (instant, timeZone) => new Date(instant).toLocaleString('sv', { timeZone }).slice(5, 16);
const checkIn = (prompt, more) => answersTo('check_in', { logged_all: true }, { prompt: prompt.id, ...more });

async function pass(milliseconds, step = 20 * MINUTE) {
  for (let left = milliseconds; left > 0; left -= step) {
    server.clock.advance(Math.min(step, left));
    await server.tick();
  }
}

async function reach(instant) {
  server.clock.set(instant);
  await server.tick();
}

beforeEach(async () => {
  service = await mockPushService(() => server.clock.now());
  server = await startStudy({ pushOrigins: [service.origin] });
  await reach(Date.UTC(2025, 9, 24, 9));
  person = await server.join();
  await server.call('PUT /api/me/push', person.token, service.subscription);
});
afterEach(() => Promise.all([server.close(), service.close()]));

test('pushes follow the person’s clock through its change, once each, and say nothing of health', async () => {
  await pass(4 * DAY);
  expect(service.got.map(({ at }) => local(at, 'Europe/London'))).toEqual([
    '10-24 22:00',
    '10-25 22:00',
    '10-26 22:00',
    '10-27 22:00',
  ]);
  expect(service.got[0]).toMatchObject({
    payload: { prompt: 'check_in:2025-10-24:1' },
    headers: {
      ttl: expect.stringMatching(/^(3600|35\d\d)$/),
      authorization: expect.stringMatching(/^vapid /),
    },
  });
  expect(Object.keys(service.got[0].payload)).toEqual(['prompt']);
});

test.each([
  ['America/Los_Angeles', ['10-25 22:00', '10-26 22:00']],
  ['Asia/Tokyo', ['10-25 22:00', '10-26 22:00']],
])(
  'after travelling to %s there is still one prompt a day, at the local hour',
  async (timezone, expected) => {
    await pass(12.5 * HOUR, 30 * MINUTE);
    await person.send({ kind: 'settings', changes: { timezone } });
    await pass(60 * HOUR, 30 * MINUTE);
    expect(service.got.slice(1).map(({ at }) => local(at, timezone))).toEqual(expected);
    expect(parseCsv(read(await server.exported(), 'timezones.csv'))).toMatchObject([{ timezone }]);
  },
);

test('a prompt takes one answer, given in time, however late it arrives', async () => {
  const [first, second] = person.state.prompts;
  await reach(second.expires + HOUR);
  const { accepted, rejected } = await person.send(
    checkIn(first, { time: first.due + MINUTE }),
    checkIn(first, { time: first.due + 2 * MINUTE }),
    checkIn(second),
  );
  expect(accepted).toHaveLength(1);
  expect(rejected.map(({ reason }) => reason)).toEqual([
    'This prompt was already answered.',
    'This prompt had expired.',
  ]);
  expect(parseCsv(read(await server.exported(), 'surveys.csv'))).toMatchObject([
    { trigger: 'scheduled', prompt: first.id },
  ]);
});

test('a prompt can be put off once', async () => {
  const [prompt] = person.state.prompts;
  await reach(prompt.due);
  for (const _ of [1, 2]) await person.send({ kind: 'postpone', prompt: prompt.id, time: prompt.due });
  expect((await person.refresh()).prompts[0]).toMatchObject({
    due: prompt.due + 20 * MINUTE,
    postponeMinutes: 0,
  });
  await pass(HOUR, 5 * MINUTE);
  expect(service.got.map(({ at }) => local(at, 'Europe/London'))).toEqual(['10-24 22:00', '10-24 22:20']);
});

test('a prompt put off at bedtime, or with the news arriving late, rings no more and stays as it was pushed', async () => {
  const [first, second] = person.state.prompts;
  await reach(first.due);
  await person.send({ kind: 'postpone', prompt: first.id, time: first.due });
  await person.send(
    { kind: 'settings', changes: { prompts: false } },
    { kind: 'settings', changes: { prompts: true } },
  );
  await reach(second.due);
  await reach(second.expires - 2 * MINUTE);
  await person.send({ kind: 'postpone', prompt: second.id });
  await pass(HOUR, 5 * MINUTE);
  expect(service.got).toHaveLength(2);
  expect(parseCsv(read(await server.exported(), 'log/prompts.csv'))).toMatchObject([
    { due: '2025-10-24T21:00:00Z', postponed: '2025-10-24T21:20:00Z', delivery: 'pushed' },
    { delivery: 'pushed' },
  ]);
});

test('a moved prompt can be answered at its old time or its new one, and at no other', async () => {
  const [first, second, third] = person.state.prompts;
  await person.send({ kind: 'settings', changes: { sleeps: '19:00' } });
  await reach(third.expires + DAY);
  const times = [first.due, second.due - 4 * HOUR, third.due - 2 * HOUR];
  const { rejected } = await person.send(
    ...[first, second, third].map((prompt, i) => checkIn(prompt, { time: times[i] })),
  );
  expect(rejected).toMatchObject([{ reason: 'This prompt had expired.' }]);
});

test('the last night’s prompt counts, and nothing after it can restart the study', async () => {
  await person.send({ kind: 'settings', changes: { wakes: '10:00', sleeps: '02:00' } });
  await server.save(server.yaml.replace('follow_up_days: 90', 'follow_up_days: 0'));
  await reach(Date.UTC(2025, 10, 6, 12));
  const [last] = (await person.refresh()).prompts;
  await reach(last.due);
  expect([local(last.due, 'Europe/London'), (await person.send(checkIn(last))).rejected]).toEqual([
    '11-07 01:00',
    [],
  ]);
  server.clock.advance(DAY);
  expect(
    (await person.send(SMOKE, { kind: 'settings', changes: { quitDate: '2025-12-01' } })).accepted,
  ).toEqual([]);
  await expect(server.save(server.yaml.replace('baseline_days: 14', 'baseline_days: 28'))).rejects.toThrow(
    'once people have joined',
  );
});

test('an amendment reissues no answered survey, and answers to the old version still count', async () => {
  const [prompt, next] = person.state.prompts;
  await reach(prompt.due);
  await person.send(checkIn(prompt));
  const amended = server.yaml
    .replace(
      'evening: { survey: check_in, trigger: scheduled, at: bedtime',
      'late: { survey: check_in, trigger: scheduled, at: "22:20"',
    )
    .replace('logged_all', 'complete');
  expect(await server.save(amended)).toMatchObject({ version: 2 });
  await pass(DAY + 20 * MINUTE);
  expect(service.got.map(({ at }) => local(at, 'Europe/London'))).toEqual(['10-24 22:00', '10-25 22:20']);
  expect((await person.send(checkIn(next))).rejected).toEqual([]);
  await expect(server.save(amended.replace('Never your location', 'And more'))).rejects.toThrow(
    'consent.version to 2',
  );
});

test('stopping prompts stops nothing else, and can be taken back', async () => {
  await person.send({ kind: 'settings', changes: { prompts: false } });
  await pass(DAY, HOUR);
  expect([service.got, (await person.refresh()).prompts, (await person.send(SMOKE)).rejected]).toEqual([
    [],
    [],
    [],
  ]);
  await person.send({ kind: 'settings', changes: { prompts: true } });
  await pass(DAY, HOUR);
  expect(service.got).toHaveLength(1);
});

test.each([
  [[429, 500], 3, ['pushed', 'pushed']],
  [[410], 1, ['in-app', 'in-app']],
  [['drop'], 1, ['unknown', 'pushed']],
])('a push service that answers %j is tried %i times for the prompt', async (statuses, tries, deliveries) => {
  service.statuses.push(...statuses);
  const [first, second] = person.state.prompts;
  await reach(first.due);
  await pass(30 * MINUTE, 5 * MINUTE);
  expect(service.got).toHaveLength(tries);
  await reach(second.due);
  expect(parseCsv(read(await server.exported(), 'log/prompts.csv')).map(({ delivery }) => delivery)).toEqual(
    deliveries,
  );
});

test('a push service that asks for a wait gets it', async () => {
  service.statuses.push([429, { 'retry-after': '1000' }]);
  await reach(person.state.prompts[0].due);
  await pass(30 * MINUTE, 3 * MINUTE);
  expect(service.got.map(({ at }) => Math.round((at - service.got[0].at) / MINUTE))).toEqual([0, 18]);
});

test('a restart repeats no push, and a prompt that expired meanwhile is logged as missed', async () => {
  const [first, second] = person.state.prompts;
  await reach(first.due);
  await server.close();
  for (const now of [first.due + MINUTE, second.expires]) {
    const again = await serve({
      data: server.data,
      port: 0,
      now: () => now,
      onLog: () => {},
      pushOrigins: [service.origin],
    });
    await again.close();
  }
  expect(service.got).toHaveLength(1);
  expect(parseCsv(read(await server.exported(), 'log/prompts.csv')).map(({ delivery }) => delivery)).toEqual([
    'pushed',
    'missed',
  ]);
});

test('only known push services are allowed', async () => {
  // Asked of the rule alone, so that nothing is ever sent to these.
  const { allows } = await withStore(server.data, ({ db }) => openPusher(db, { pushOrigins: [] }));
  const known = [
    'https://fcm.googleapis.com/fcm/send/x',
    'https://web.push.apple.com/x',
    'https://wns2-db5p.notify.windows.com/w/?token=x',
  ];
  const others = [
    service.origin,
    'http://fcm.googleapis.com/x',
    'https://fcm.googleapis.com.example.org/',
    'https://fcm.googleapis.com@example.org/',
    'https://fcm.googleapis.com:8443/',
  ];
  expect([...known, ...others].filter(allows)).toEqual(known);
  const other = await mockPushService(() => server.clock.now());
  expect((await server.call('PUT /api/me/push', person.token, other.subscription)).status).toBe(400);
  other.close();
});

test('staff see who has gone silent', async () => {
  const talker = await server.join();
  await talker.send({
    kind: 'motion',
    trigger: 'report',
    source: 'devicemotion',
    offsets: [0],
    channels: { acc_x: [1] },
  });
  server.clock.advance(3 * DAY);
  await talker.send(SMOKE);
  const { body } = await server.call(
    'GET /api/studies/sensors/participants',
    await server.staff('Ada', 'analyst'),
  );
  expect(Object.fromEntries(body.map(({ participant, silent }) => [participant, silent]))).toEqual({
    [person.id]: ['reports'],
    [talker.id]: ['sensors'],
  });
});
