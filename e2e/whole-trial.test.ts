import { join } from 'node:path';
import { expect, test } from 'vitest';
import { effect, predict, toCsv } from '../src/api/index.node.ts';
import { DAY, HOUR, isoTime } from '../src/core/time.ts';
import { enrol, newLogs, respond, send } from '../src/server/demo/crowd.node.ts';
import { activateModel, trainModel } from '../src/server/index.node.ts';
import { simulateOptions } from '../src/simulate/options.ts';
import { Quitter } from '../src/simulate/trial/quitter.ts';
import { readProtocol } from '../src/trial/read-protocol.ts';
import { parseCsv, read } from './support/files.ts';
import { mockPushService } from './support/push.mjs';
import { seedPeople } from './support/seeds.ts';
import { startStudy } from './support/server.ts';

const [PEOPLE, BASELINE_DAYS, TRIAL_DAYS, RISK_RATIO] = [24, 3, 5, 0.3];
const START = Date.UTC(2025, 2, 5, 12);

test('a whole simulated trial on the real server recovers the planted effect', async () => {
  let now = START;
  const service = await mockPushService(() => now);
  const server = await startStudy({
    template: 'trial',
    change: (text) =>
      text
        .replace('id: trial', 'id: trial\nsimulated: true')
        .replace('baseline_days: 7', `baseline_days: ${BASELINE_DAYS}`)
        .replace('min_gap_minutes: 120, daily_cap: 4', 'min_gap_minutes: 60, daily_cap: 12')
        .replace('alerts_per_day: 3', 'alerts_per_day: 10'),
    now: () => now,
    pushOrigins: [service.origin],
    rateLimit: 1e6,
    durable: false,
  });
  const { data } = server;
  const venue = { url: server.url, now: () => now };
  const simulation = simulateOptions.parse({ riskRatio: RISK_RATIO, strength: 0.9 });
  const members = new Map();
  for (let index = 0; index < PEOPLE; index++) {
    const quitter = new Quitter(index, simulation, readProtocol(server.yaml, ''), Math.floor(START / DAY));
    const member = await enrol(venue, quitter, await server.invite(), ['reports']);
    await server.call('PUT /api/me/push', member.token, service.subscriptionOf(member.id));
    members.set(member.id, member);
  }
  await seedPeople(data, [...members.keys()]);
  let heard = 0;
  async function live(days) {
    for (let hour = Math.ceil(now / HOUR) * HOUR + HOUR, end = hour + days * DAY; hour < end; hour += HOUR) {
      now = hour - 1000;
      await Promise.all([...members.values()].map((member) => send(venue, member, newLogs(venue, member))));
      now = hour + 1;
      // A phone is picked up only when a push makes it buzz, and an answer can bring another.
      for (await server.tick(); heard < service.got.length; await server.tick()) {
        const buzzed = new Set(service.got.slice(heard).map(({ to }) => members.get(to)));
        heard = service.got.length;
        now++;
        await Promise.all(
          [...buzzed].map(async (member) => send(venue, member, await respond(venue, member))),
        );
      }
    }
  }

  await live(BASELINE_DAYS - 0.75);
  const model = await trainModel('risk', { data, folds: 3, now: () => now });
  await activateModel('risk', model.version, { data, unproven: true, now: () => now });
  await live(TRIAL_DAYS + 0.75);
  const study = await server.exported();
  await Promise.all([server.close(), service.close()]);
  expect(server.logs.filter(({ event }) => event === 'error')).toEqual([]);
  expect(parseCsv(read(study, 'log/rejections.csv'))).toEqual([]);

  const rows = parseCsv(read(study, 'decisions.csv'));
  const randomised = rows.filter(({ available }) => available === '1');
  expect(new Set(randomised.map((row) => row.model_version))).toEqual(new Set([model.id]));
  const pushed = service.got.filter(({ payload }) => payload.prompt.startsWith('support'));
  expect(pushed.map(({ to, payload }) => `${to} ${isoTime(Number(payload.prompt.slice(8)))}`).sort()).toEqual(
    rows.flatMap(({ participant, due, treated }) => (treated === '1' ? `${participant} ${due}` : [])).sort(),
  );
  for (const { participant, time, outcome } of randomised.filter((row) => row.outcome)) {
    const truth = members.get(participant).quitter.cigarettes(Date.parse(time), Date.parse(time) + HOUR);
    expect(outcome).toBe(truth.length > 0 ? '1' : '0');
  }

  const scores = parseCsv([...toCsv(await predict(join(data, 'models', model.id), study))].join(''));
  const later = new Map(scores.map(({ participant, time, risk }) => [participant + time, Number(risk)]));
  // At the hour, where no record shares the decision's millisecond.
  for (const { participant, time, risk } of randomised.filter((row) => row.time.endsWith('.001Z')))
    expect(later.get(participant + time)).toBeCloseTo(Number(risk), 3);

  const [{ estimate, upper }] = (await effect(study)).effects;
  expect(upper).toBeLessThan(0);
  // Three standard errors of a trial of this size.
  expect(Math.abs(estimate - Math.log(RISK_RATIO))).toBeLessThan(0.65);
});
