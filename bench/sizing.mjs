// What one participant's day costs a server.

import { rmSync } from 'node:fs';
import { sql } from 'kysely';
import { Random } from '../dist/core/random.js';
import { DAY, HOUR, MINUTE, SECOND } from '../dist/core/time.js';
import { withStore } from '../dist/store/store.node.js';
import { MOMENT } from '../e2e/support/answers.mjs';
import { mockPushService } from '../e2e/support/push.mjs';
import { END, tokenOf } from './large-study.mjs';
import { clientOf, liveTrial, motionOf, recordOf } from './live-trial.mjs';
import { measuredServer } from './measured-server.mjs';

const PEOPLE = 100;
const ANSWERS = { moment: MOMENT, outcome: { smoked: false }, evening: { mood: 4 } };
const OPENINGS = 12;
const LOGGER_MINUTES = 20;
const LOGGER_SENSORS = ['totalacceleration', 'gyroscope', 'magnetometer'];

async function everyone(act) {
  for (let index = 0; index < PEOPLE; index++) await act(tokenOf(index), index);
}

/** Every other hour each person opens the app, answers what is open, and may log a craving. */
async function trialDay(server, client, from, random) {
  for (let hour = 0; hour < 24; hour++) {
    await server.setClock(from + hour * HOUR);
    await server.tick();
    await everyone(async (token, index) => {
      if ((hour + index) % (24 / OPENINGS) > 0) return;
      const { prompts } = await client.call('/api/me', token);
      const now = server.now();
      const records = prompts
        .filter(({ due, expires, answered }) => !answered && due <= now && now < expires)
        .map(({ id: prompt, survey }) =>
          recordOf(now, { kind: 'answers', survey, prompt, protocolVersion: 1, answers: ANSWERS[survey] }),
        );
      if (random.chance(0.8)) records.push(recordOf(now, { kind: 'event', event: 'craving', level: 3 }));
      await client.upload(token, records);
    });
  }
}

async function loggerMinutes(server, client, from, random) {
  const paths = [];
  await everyone(async (token) => {
    const body = '{"platform":"android","standardised":false}';
    paths.push((await client.call('/api/me/sensor-logger', token, body)).path);
  });
  for (let messageId = 0; messageId < LOGGER_MINUTES; messageId++) {
    const start = from + messageId * MINUTE;
    const payload = Array.from({ length: 60 }, (_, second) => (start + second * SECOND) * 1e6).flatMap(
      (time) => [
        ...LOGGER_SENSORS.map((name) => ({
          ...{ name, time },
          values: { x: random.normal(), y: random.normal(), z: random.normal() },
        })),
        { name: 'light', time, values: { lux: 100 } },
      ],
    );
    await server.setClock(start + MINUTE);
    const body = JSON.stringify({ messageId, sessionId: 'one', payload });
    await everyone(async (_, index) => {
      if ((await client.call(paths[index], '', body)).readings !== 60)
        throw new Error('Readings were dropped.');
    });
    await server.tick();
  }
}

export async function sizing() {
  const push = await mockPushService();
  const where = await liveTrial('sizing', PEOPLE, push.subscription);
  const server = await measuredServer({ ...where, pushOrigins: [push.origin] }, END);
  const [client, random] = [clientOf(server), new Random(1)];
  const bytesUsed = sql`select (page_count - freelist_count) * page_size as bytes
    from pragma_page_count, pragma_freelist_count, pragma_page_size`;
  const spent = async () => [
    (await withStore(where, ({ db }) => bytesUsed.execute(db))).rows[0].bytes,
    (await server.metrics())('process_cpu_seconds_total'),
  ];
  async function measure(label, timesADay, work) {
    const before = await spent();
    await work();
    const [bytes, cpu] = (await spent()).map(
      (after, index) => ((after - before[index]) * timesADay) / PEOPLE,
    );
    console.log(
      `  ${label.padEnd(64)}${(bytes / 1e3).toFixed(0).padStart(6)} kB${cpu.toFixed(2).padStart(7)} s of CPU`,
    );
  }
  console.log(`\nOne participant-day of the trial template on SQLite, from ${PEOPLE} simulated people`);
  try {
    // The first day fills what is kept for each person, and warms the process.
    await trialDay(server, client, END, random);
    await measure(`Decisions, prompts, pushes and ${OPENINGS} openings of the app`, 1, () =>
      trialDay(server, client, END + DAY, random),
    );
    const burst = motionOf(20, 60);
    await measure(
      `Motion in the app: ${OPENINGS} bursts of 20 s at 60 Hz (from 3)`,
      OPENINGS / 3,
      async () => {
        for (let count = 0; count < 3; count++)
          await everyone((token) => client.upload(token, [burst(server.now())]));
      },
    );
    await measure(
      `All-day sensors at 1 Hz, sent each minute (from ${LOGGER_MINUTES} minutes)`,
      DAY / (LOGGER_MINUTES * MINUTE),
      () => loggerMinutes(server, client, END + 2 * DAY - HOUR, random),
    );
  } finally {
    client.close();
    await server.close();
    push.close();
    rmSync(where.data, { recursive: true, force: true });
  }
}
