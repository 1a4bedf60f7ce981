// A simulated trial whose people have all quit and can be pushed to, and what their phones send.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, rmSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { sql } from 'kysely';
import { Random } from '../dist/core/random.js';
import { DAY, SECOND } from '../dist/core/time.js';
import { withStore } from '../dist/store/store.node.js';
import { WORK } from './harness.mjs';
import { largeStudy } from './large-study.mjs';

const EARLIER_DAYS = 8;
const AXES = ['acc_x', 'acc_y', 'acc_z', 'gyro_x', 'gyro_y', 'gyro_z'];

/** Each person has one day of records, and is moved back so that their quit date has passed. */
export async function liveTrial(name, people, subscription) {
  const where = { data: join(WORK, name), database: 'sqlite' };
  rmSync(where.data, { recursive: true, force: true });
  cpSync(await largeStudy(people, join(WORK, `one-day-${people}`), 1), where.data, { recursive: true });
  const earlier = (date) => sql`date(${date}, ${`-${EARLIER_DAYS} days`})`;
  await withStore(where, ({ db }) =>
    db
      .updateTable('participants')
      .set({
        ...{ push: JSON.stringify(subscription), planned: 0, withdrawn: null },
        joined: sql`joined - ${EARLIER_DAYS * DAY}`,
        start_date: earlier(sql`start_date`),
        preferences: sql`json_set(preferences, '$.quitDate', ${earlier(sql`preferences ->> 'quitDate'`)})`,
      })
      .execute(),
  );
  return where;
}

/** Gives what writes a record of motion that ends at a given time. Its text is made once, to spare the sender. */
export function motionOf(seconds, hertz) {
  const random = new Random(1);
  const offsets = Array.from({ length: seconds * hertz }, (_, row) => Math.round((SECOND * row) / hertz));
  const column = () => offsets.map(() => Number(random.normal().toFixed(4)));
  const channels = Object.fromEntries(AXES.map((name) => [name, column()]));
  const rest = JSON.stringify({
    kind: 'motion',
    trigger: 'continuous',
    source: 'devicemotion',
    offsets,
    channels,
  });
  return (end) => `{"id":"${randomUUID()}","time":${end - seconds * SECOND},${rest.slice(1)}`;
}

export function recordOf(time, fields) {
  return JSON.stringify({ id: randomUUID(), time, ...fields });
}

/** Connections are kept and shared, as by a proxy, and there is no limit on how many. */
export function clientOf(server) {
  const agent = new Agent({ keepAlive: true });
  async function call(path, token, body) {
    const headers = { authorization: `Bearer ${token}` };
    const sent = request(server.url + path, { agent, headers, method: body ? 'POST' : 'GET' }).end(body);
    const [response] = await once(sent, 'response');
    const answer = await text(response);
    if (response.statusCode !== 200) throw new Error(answer);
    return JSON.parse(answer);
  }
  async function upload(token, records) {
    const { rejected } = await call(
      '/api/me/records',
      token,
      `{"sent":${server.now()},"records":[${records}]}`,
    );
    if (rejected.length > 0) throw new Error(rejected[0].reason);
  }
  return { call, upload, close: () => agent.destroy() };
}
