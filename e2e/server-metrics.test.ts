import { describe, expect, it, onTestFinished } from 'vitest';
import { DAY, HOUR, MINUTE } from '../src/core/time.ts';
import { serve, work } from '../src/server/index.node.ts';
import { SMOKE } from './support/answers.mjs';
import { folderWith } from './support/files.ts';
import { mockPushService } from './support/push.mjs';
import { JOINED } from './support/running-trial.ts';
import { startStudy } from './support/server.ts';
import { hasServices, onPostgres } from './support/services.ts';

async function scrape(url) {
  const text = await (await fetch(url)).text();
  const samples = text.split('\n').filter((line) => /^\w/.test(line));
  const pairs = samples
    .map((line) => /^(.*) (\S+)$/.exec(line))
    .map(([, name, value]) => [name, Number(value)]);
  return { text, values: Object.fromEntries(pairs) };
}

/** One person in a trial that randomises every point it can, at 10:00 in London on the day after quitting. */
async function trialWith(probability) {
  const push = await mockPushService(Date.now);
  const server = await startStudy({
    template: 'trial',
    change: (text) =>
      text
        .replace(/alerts_per_day: \d+/, 'threshold: 0')
        .replace('probability: 0.5', `probability: ${probability}`)
        .replace(/^ {2}daytime:.*\n/m, ''),
    pushOrigins: [push.origin],
    metricsPort: 0,
  });
  onTestFinished(() => server.close().then(push.close));
  server.clock.set(JOINED + MINUTE);
  const person = await server.join();
  await server.call('PUT /api/me/push', person.token, push.subscription);
  server.clock.set(JOINED + 8 * DAY + HOUR + 2 * MINUTE);
  return { server, person, push };
}

describe('metrics', () => {
  it('count requests, records, decisions and chores, and name nobody', async () => {
    const { server, person } = await trialWith(0.5);
    expect(server.metricsUrl).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/metrics$/);
    const waiting = (await scrape(server.metricsUrl)).values.unlit_decisions_overdue_seconds;
    expect(Math.floor(waiting / 60)).toBe(8 * 24 * 60 + 2);

    await server.tick();
    await person.send(SMOKE, SMOKE, { kind: 'nonsense' });
    const path = await person.loggerPath('ios', true);
    await server.call(`POST ${path}`, undefined, 'not JSON');
    await server.call(`GET /api/studies/trial/participants/${person.id}`, 'a-wrong-token');
    await server.call(`GET /${person.id}`);
    const { text, values } = await scrape(server.metricsUrl);
    expect(values).toMatchObject({
      'unlit_requests_total{method="POST",route="/api/me/records",status="200"}': 1,
      'unlit_requests_total{method="POST",route="/api/sensor-logger/{token}",status="400"}': 1,
      'unlit_request_seconds_count{method="POST",route="/api/me/records"}': 1,
      'unlit_records_total{outcome="accepted"}': 2,
      'unlit_records_total{outcome="rejected"}': 1,
      unlit_decisions_missed_total: 8 * 24,
      'unlit_decision_lag_seconds_bucket{le="60"}': 0,
      'unlit_decision_lag_seconds_bucket{le="300"}': 1,
      unlit_decisions_overdue_seconds: 0,
      unlit_database_up: 1,
      'unlit_errors_total{source="decisions"}': 0,
    });
    for (const name of ['unlit_chore_seconds_count{chore="prompts"}', 'process_resident_memory_bytes'])
      expect(values[name]).toBeGreaterThan(0);
    expect(values).toHaveProperty('nodejs_eventloop_lag_p99_seconds');
    for (const secret of [person.id, person.token, path.split('/').at(-1), 'trial', '127.0.0.1'])
      expect(text).not.toContain(secret);
    expect((await server.call('GET /metrics')).status).toBe(404);
  });

  it('count the same whether or not a message was assigned', async () => {
    const run = async (probability) => {
      const { server, push } = await trialWith(probability);
      await server.tick();
      server.clock.advance(HOUR + MINUTE);
      await server.tick();
      const { values } = await scrape(server.metricsUrl);
      const counts = Object.entries(values).filter(([name]) =>
        /^unlit_(?!chore|request_s|.*_sum)/.test(name),
      );
      return { pushes: push.got.length, counts: Object.fromEntries(counts) };
    };
    const [sent, withheld] = [await run(0.999999), await run(0.000001)];
    expect([sent.pushes, withheld.pushes]).toEqual([2, 1]);
    expect(sent.counts['unlit_survey_pushes_total{outcome="pushed"}']).toBe(1);
    expect(sent.counts).toEqual(withheld.counts);
  });

  it('are off unless asked for, and a port that is taken is named', async () => {
    const server = await startStudy();
    onTestFinished(server.close);
    expect(server.metricsUrl).toBeUndefined();
    const metricsPort = Number(new URL(server.url).port);
    await expect(serve({ data: folderWith(), port: 0, metricsPort })).rejects.toThrow(
      `127.0.0.1:${metricsPort}`,
    );
  });

  it.skipIf(!hasServices)('come from a worker too, until it stops', async () => {
    const worker = await work({ ...(await onPostgres(folderWith())), metricsPort: 0, jobs: 1, onLog() {} });
    onTestFinished(worker.close);
    await expect
      .poll(async () => (await scrape(worker.metricsUrl)).values, { timeout: 20_000, interval: 250 })
      .toMatchObject({ unlit_database_up: 1, 'unlit_errors_total{source="decisions"}': 0 });
    await worker.close();
    await expect(fetch(worker.metricsUrl)).rejects.toThrow();
  });
});

it('a server that cannot start gives up its port for metrics', async () => {
  const options = { data: folderWith(), port: 0, onLog() {} };
  const first = await serve({ ...options, metricsPort: 0 });
  await first.close();
  const metricsPort = Number(new URL(first.metricsUrl).port);
  const wrapPusher = () => expect.fail('No pusher');
  await expect(serve({ ...options, metricsPort, wrapPusher })).rejects.toThrow('No pusher');
  const second = await serve({ ...options, metricsPort });
  await second.close();
  expect(second.metricsUrl).toBe(first.metricsUrl);
});
