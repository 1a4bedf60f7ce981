import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Random } from '../src/core/random.ts';
import { DAY, HOUR, isoDate, MINUTE } from '../src/core/time.ts';
import { withStore } from '../src/store/store.node.ts';
import { lockData } from '../src/store/trials.node.ts';
import { answersTo, MOMENT, SMOKE } from './support/answers.mjs';
import { parseCsv, read } from './support/files.ts';
import { JOINED, runningTrial } from './support/running-trial.ts';
import { startStudy } from './support/server.ts';

const API = '/api/studies/trial';
const LAPSE = { kind: 'event', event: 'lapse' };
const MOTION = {
  kind: 'motion',
  trigger: 'continuous',
  source: 'devicemotion',
  offsets: [0],
  channels: { acc_x: [1] },
};

const inDatabase = (server, statement) => withStore(server.data, ({ db }) => sql.raw(statement).execute(db));

test('counts by local day equal the export’s, after late, undone and travelling records, and from scratch', async () => {
  const server = await startStudy({ template: 'trial', rateLimit: 1e6 });
  // New York's clocks go back on the fifth day.
  server.clock.set(Date.UTC(2025, 9, 29, 14));
  const person = await server.join({ settings: { timezone: 'America/New_York' } });
  const [token, random, events] = [await server.staff('Ada', 'analyst'), new Random(4), []];
  const today = async () => (await server.call(`GET ${API}/today`, token)).body;
  let travelled = Infinity;
  for (let step = 0; step < 70; step++) {
    server.clock.advance(random.uniform(0.5, 6) * HOUR);
    await server.tick();
    const now = Math.round(server.clock.now());
    server.clock.set(now);
    const earlier = () => Math.round(now - random.uniform() ** 3 * Math.min(step / 10, 5) * DAY);
    const id = randomUUID();
    const records = [{ ...random.pick([SMOKE, { ...LAPSE, event: 'craving' }]), id, time: earlier() }];
    events.push(id);
    if (random.chance(0.2)) records.push({ kind: 'undo', target: random.pick(events) });
    if (random.chance(0.4)) records.push({ ...MOTION, time: earlier() });
    if (step === 45) {
      travelled = now - DAY;
      records.push({ kind: 'settings', changes: { timezone: 'Asia/Kathmandu' }, time: travelled });
    }
    // As from a phone that was offline: answered in time, and sent after the prompt closed.
    const log = random.chance(0.35) ? (await server.call(`GET ${API}/tables/prompts`, token)).body : '';
    const unanswered = parseCsv(log).filter(({ survey, answer }) => survey === 'moment' && !answer);
    if (unanswered.length > 0) {
      const { id: prompt, due } = random.pick(unanswered);
      records.push(answersTo('moment', MOMENT, { prompt, time: Date.parse(due) }));
    }
    expect((await person.send(...records)).rejected).toEqual([]);
    if (random.chance(0.7)) await today();
  }

  const { now, people, surveys } = await today();
  const out = await server.exported();
  const local = (text) =>
    new Date(text).toLocaleString('sv', {
      timeZone: Date.parse(text) < travelled ? 'America/New_York' : 'Asia/Kathmandu',
    });
  const [logs, answers, sensors, prompts] = ['events', 'surveys', 'sensors', 'log/prompts'].map((name) =>
    parseCsv(read(out, `${name}.csv`)),
  );
  const { first, reports } = people[0].days;
  const byDay = (times) =>
    reports.map((_, day) => times.filter((own) => own.startsWith(isoDate(first + day))).length);
  const counts = (rows, column = 'time') => byDay(rows.map((row) => local(row[column])));
  const asked = prompts.filter(
    (own) =>
      own.answer || (own.delivery !== 'missed' && own.cancelled === '0' && Date.parse(own.expires) <= now),
  );
  expect(people[0].days).toEqual({
    first: Date.UTC(2025, 9, 29) / DAY,
    reports: counts([...logs, ...answers]),
    smoked: counts(logs.filter(({ event }) => event === 'smoke')),
    sensorHours: byDay([...new Set(sensors.map(({ time }) => local(time).slice(0, 13)))]),
    asked: counts(asked, 'due'),
    answered: counts(
      asked.filter(({ answer }) => answer),
      'due',
    ),
  });
  expect(isoDate(first + reports.length - 1)).toBe(local(new Date(now).toISOString()).slice(0, 10));
  expect(surveys[0]).toMatchObject({ survey: 'moment', overall: { answered: answers.length } });
  expect([answers.length > 5, asked.length > answers.length]).toEqual([true, true]);
  await inDatabase(server, 'delete from tallies');
  expect((await today()).people[0].days).toEqual(people[0].days);
  await server.close();
});

test('each reason for attention names the person who has it, and nobody else', async () => {
  const server = await startStudy({ template: 'trial' });
  server.clock.set(JOINED);
  const people = {};
  for (const name of ['fine', 'silent', 'sensors', 'lapses', 'rejected', 'push', 'gone'])
    people[name] = await server.join({ settings: { prompts: true } });
  await people.sensors.send(MOTION);
  await server.call('POST /api/me/withdraw', people.gone.token);
  server.clock.advance(9 * DAY);
  // Cigarettes before the quit date are no lapses.
  await people.fine.send(LAPSE, LAPSE, { ...SMOKE, time: JOINED + 6 * DAY });
  await people.lapses.send(LAPSE, LAPSE, { ...LAPSE, time: JOINED + 7 * DAY });
  await people.rejected.send(LAPSE, { ...LAPSE, time: JOINED + 30 * DAY });
  for (const name of ['sensors', 'push']) await people[name].send(LAPSE);
  await server.tick();
  await inDatabase(
    server,
    `update prompts set delivery = 'refused' where participant = '${people.push.id}' and due < ${JOINED + DAY}`,
  );
  const { body } = await server.call(`GET ${API}/roster`, await server.staff('Ada', 'analyst'));
  const concernsOf = ({ id }) => body.people.find(({ participant }) => participant === id).concerns;
  expect(Object.values(people).map(concernsOf)).toEqual([
    [],
    [{ kind: 'silent', detail: 'Nothing logged or answered for 9 days.' }],
    [{ kind: 'sensors', detail: 'No readings for 9 days.' }],
    [{ kind: 'lapses', detail: '3 lapses logged in the last 7 days.' }],
    [{ kind: 'rejected', detail: 'Its time is in the future.' }],
    [{ kind: 'push', detail: expect.stringContaining('refused') }],
    [],
  ]);
  await server.close();
});

describe('a running trial', () => {
  let server, people, tokens, one;
  const get = async (path, role = 'coordinator') => (await server.call(`GET ${path}`, tokens[role])).body;
  const post = (path, body) => server.call(`POST ${one}${path}`, tokens.coordinator, body);
  const deeds = async () => (await get('/api/audit', 'admin')).map(({ action }) => action);
  beforeAll(async () => {
    const change = (text) =>
      text
        .replace('control_arm: false', 'control_arm: true')
        .replace('probability: 0.5', 'probability: 0.99');
    ({ server, people } = await runningTrial({ people: 6, change }));
    tokens = {};
    for (const role of ['analyst', 'coordinator', 'admin', 'unblinded'])
      tokens[role] = await server.staff(role, role);
    one = `${API}/participants/${people[0].id}`;
  });
  afterAll(() => server.close());

  test('the timeline is on the person’s clock, and says why at each point', async () => {
    const { first, points, events, surveys } = await get(`${one}/timeline?from=2025-06-04`);
    const at = (wall) => points.find((own) => own.wall === Date.parse(`${wall}Z`));
    expect([isoDate(first), points.length, events]).toEqual(['2025-06-04', 6 * 24 + 22, []]);
    expect(at('2025-06-10T09:00')).toMatchObject({ time: JOINED + 8 * DAY, randomised: true });
    expect(['06-05T12:00', '06-10T10:00', '06-10T19:00'].map((time) => at(`2025-${time}`).why)).toEqual([
      'The server was not running at the time',
      'Too soon after the last randomisation',
      'The day’s limit was reached',
    ]);
    expect(surveys.filter(({ status }) => status === 'answered')).toHaveLength(4);
    const before = await get(`${one}/timeline?from=2025-06-02`);
    expect(before.events).toMatchObject([{ event: 'smoke' }]);
    expect(before.surveys[0].answers).toContainEqual({
      question: expect.stringContaining('vaped'),
      answer: 'No',
    });
    expect((await get(`${one}/timeline?from=2025-02-31`)).code).toBe('bad-request');
  });

  test('blinded staff see both arms alike, and no route gives one of them assignments and outcomes', async () => {
    const arms = parseCsv(await get(`${API}/tables/participants`, 'unblinded'));
    const pathOf = (arm) => `${API}/participants/${arms.find((own) => own.arm === arm).participant}`;
    const pointsOf = async (arm, query = '') => (await get(`${pathOf(arm)}/timeline${query}`)).points;
    const gist = (points) =>
      points.map(({ wall, why, randomised, message }) => [wall, why, randomised, message]);
    expect(gist(await pointsOf('control'))).toEqual(gist(await pointsOf('support')));
    expect(await deeds()).not.toContain('view assignments');
    expect((await pointsOf('support', '?assignments=true')).map(({ message }) => message?.helped)).toContain(
      true,
    );
    expect((await pointsOf('control', '?assignments=true')).map(({ why }) => why)).toContain(
      'In the control arm',
    );
    expect(await deeds()).toContain('view assignments');

    const { surveys, points } = await get(`${one}/timeline?assignments=true`);
    expect(points.flatMap(({ reasons }) => reasons).join()).not.toContain('You smoked');
    expect(surveys.filter(({ status }) => status === 'answered').map(({ answers }) => answers)).toEqual(
      Array(4).fill(null),
    );
    const { tables } = await get(one);
    expect([tables.decisions, tables.support, tables.participants[0].arm]).toEqual([
      undefined,
      undefined,
      null,
    ]);
    expect(tables.surveys.map(({ smoked }) => smoked)).toEqual(Array(4).fill(null));
    const held = async (role) => ({
      withheld: (await get(`${API}/tables`, role)).withheld,
      decisions: (await get(`${API}/tables/decisions?format=csv`, role)).code,
      arm: parseCsv(await get(`${API}/tables/participants`, role))[0].arm !== '',
      smoked: parseCsv(await get(`${API}/tables/surveys`, role))[0].smoked,
    });
    const fully = {
      withheld: ['decisions', 'support', 'carbon_monoxide', 'corrections'],
      decisions: 'forbidden',
      arm: false,
      smoked: '',
    };
    expect(await Promise.all(Object.keys(tokens).map(held))).toEqual([
      { ...fully, withheld: ['decisions', 'support'], smoked: '1' },
      fully,
      fully,
      { withheld: [], decisions: undefined, arm: true, smoked: '1' },
    ]);
  });

  test('an alert stays on Today until it is acknowledged', async () => {
    await people[0].send(answersTo('evening', { mood: 1 }));
    const { alerts } = await get(`${API}/today`);
    expect(alerts).toMatchObject([
      { participant: people[0].id, answer: expect.stringMatching(/^1 \(1 is Very low/) },
    ]);
    for (const role of ['coordinator', 'admin'])
      await server.call(`POST ${one}/alerts/${encodeURIComponent(alerts[0].id)}/acknowledge`, tokens[role]);
    expect((await get(`${API}/today`)).alerts).toEqual([]);
    expect((await get(`${one}/overview`)).alerts).toMatchObject([{ acknowledgedBy: 'coordinator' }]);
  });

  test('an observation is on the person’s clock, is corrected with a trail, and is final at the lock', async () => {
    const [id, entry] = [randomUUID(), { kind: 'carbon_monoxide', at: '2025-06-10T14:30', value: 71 }];
    for (const _ of [1, 2]) await post('/observations', { id, entry });
    for (const wrong of [
      { at: '2025-06-10T21:30' },
      { at: '2024-06-10T14:30' },
      { at: '2025-06-10T14:30Z' },
      { value: -1 },
    ])
      expect((await post('/observations', { entry: { ...entry, ...wrong } })).status).toBe(400);
    const correct = (body, own = id) => post(`/observations/${own}/corrections`, body);
    expect((await correct({ reason: ' ' })).status).toBe(400);
    expect((await correct({ reason: 'Slip', entry: { ...entry, at: '2030-01-01T10:00' } })).status).toBe(400);
    await correct({ reason: 'Typed twice', entry: { ...entry, value: 7 } });
    const paid = await post('/observations', { entry: { ...entry, kind: 'payment', value: 20 } });
    server.clock.advance(MINUTE);
    await correct({ reason: 'Someone else’s' }, paid.body.id);
    expect(await get(`${one}/overview`)).toMatchObject({
      observations: [{ id, actor: 'coordinator', entry: { ...entry, value: 7 } }],
      corrections: [
        { removed: true, former: { currency: 'GBP', entry: { value: 20 } } },
        { removed: false, reason: 'Typed twice', former: { entry } },
      ],
    });
    expect(parseCsv(await get(`${API}/tables/carbon_monoxide`, 'analyst'))).toMatchObject([
      { participant: people[0].id, time: '2025-06-10T13:30:00Z', ppm: '7' },
    ]);
    expect(await deeds()).toEqual(
      expect.arrayContaining(['record observation', 'correct observation', 'remove observation']),
    );

    await withStore(server.location, ({ db }) =>
      lockData(db, 'trial', { actor: 'Uma', now: server.clock.now() }),
    );
    expect([
      (await correct({ reason: 'Later' })).status,
      (await post('/observations', { entry })).status,
    ]).toEqual([409, 409]);
    const { surveys, points } = await get(`${one}/timeline`);
    expect(surveys.find(({ title }) => title === 'One quick question').answers).toMatchObject([
      { answer: 'Yes' },
    ]);
    expect(points.map(({ why }) => why)).not.toContain('Randomised');
    expect(points.flatMap(({ reasons }) => reasons).join()).toContain('You smoked');
  });

  test('an erased person leaves every count', async () => {
    const before = await get(`${API}/today`);
    await server.call(`DELETE ${one}`, tokens.coordinator);
    const after = await get(`${API}/today`);
    const outcomes = ({ surveys }) => surveys.find(({ survey }) => survey === 'outcome').overall.answered;
    expect([before, after].map((own) => [own.people.length, outcomes(own)])).toEqual([
      [6, 24],
      [5, 20],
    ]);
  });
});
