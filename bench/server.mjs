import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { quantile } from '../dist/core/numbers.js';
import { Random } from '../dist/core/random.js';
import { exportStudy, invite, protocolTemplate, saveStudy } from '../dist/server/index.node.js';
import { newCode, newToken } from '../dist/trial/codes.js';
import { unlit, WORK } from './harness.mjs';

const SECONDS = 15;
const PHONES = 4;
const ROWS = 1000;

/** Each makes the body of a request with `ROWS` rows, from text made once, so that the load costs little to send. */
function bodies() {
  const random = new Random(1);
  const column = () => Array.from({ length: ROWS }, () => Number(random.normal().toFixed(4)));
  const offsets = Array.from({ length: ROWS }, (_, row) => 20 * row);
  const channels = Object.fromEntries(
    ['acc_x', 'acc_y', 'acc_z', 'gyro_x', 'gyro_y', 'gyro_z'].map((name) => [name, column()]),
  );
  const burst = JSON.stringify({
    kind: 'motion',
    trigger: 'continuous',
    source: 'devicemotion',
    offsets,
    channels,
  }).slice(1);
  const start = Date.now() - 60_000;
  const entry = (name, offset) => ({
    name,
    time: (start + offset) * 1e6,
    values: { x: random.normal(), y: random.normal(), z: random.normal() },
  });
  const payload = JSON.stringify(
    offsets.flatMap((offset) => [entry('totalacceleration', offset), entry('gyroscope', offset)]),
  );
  return {
    'the app': ({ token }) => [
      '/api/me/records',
      `{"sent":${Date.now()},"records":[{"id":"${randomUUID()}","time":${start},${burst}]}`,
      token,
    ],
    'Sensor Logger': ({ path }) => [
      path,
      `{"messageId":0,"sessionId":"${randomUUID()}","payload":${payload}}`,
    ],
  };
}

export async function ingest() {
  const [data, yaml, out] = ['server', 'study.yaml', 'export'].map((name) => join(WORK, name));
  for (const folder of [data, out]) rmSync(folder, { recursive: true, force: true });
  writeFileSync(yaml, protocolTemplate('sensors'));
  await saveStudy(yaml, { data });
  const [program, ...args] = unlit('serve', '--data', data, '--port', '0', '--rate-limit', '1000000');
  const server = spawn(program, args, { stdio: ['ignore', 'pipe', 'ignore'] });
  const [url] = /http:\S+/.exec((await once(server.stdout, 'data'))[0]);
  const post = async (path, body, token) => {
    const response = await fetch(url + path, {
      method: 'POST',
      body,
      headers: { authorization: `Bearer ${token}` },
    });
    const answer = await response.json();
    if (!response.ok || answer.rejected?.length > 0 || answer.readings === 0)
      throw new Error(JSON.stringify(answer));
    return answer;
  };
  const enrol = async (link) => {
    const token = newToken();
    const request = {
      invitation: link.split('=')[1],
      deviceToken: token,
      recoveryCode: newCode(),
      eligibility: { adult: true, smokes_daily: true, will_quit: true },
      consent: { version: 1, kinds: ['reports', 'motion'] },
      settings: { timezone: 'UTC', wakes: '07:00', sleeps: '23:00', quitDate: null },
    };
    await post('/api/join', JSON.stringify(request));
    return {
      token,
      ...(await post('/api/me/sensor-logger', '{"platform":"android","standardised":false}', token)),
    };
  };
  try {
    const [smoker, ...phones] = await Promise.all((await invite({ data, count: PHONES + 1 })).map(enrol));
    let total = 0;
    console.log(
      `\nStore sensor rows durably: ${PHONES} phones send ${ROWS} rows at a time without pause, for ${SECONDS} s`,
    );
    for (const [name, bodyFor] of Object.entries(bodies())) {
      const started = performance.now();
      const isOver = () => performance.now() - started > 1000 * SECONDS;
      const waits = [];
      let rows = 0;
      const flood = async (phone) => {
        for (; !isOver(); rows += ROWS) await post(...bodyFor(phone));
      };
      const smoke = async () => {
        while (!isOver()) {
          const [sent, before] = [Date.now(), performance.now()];
          await post(
            '/api/me/records',
            JSON.stringify({
              sent,
              records: [{ id: randomUUID(), time: sent, kind: 'event', event: 'smoke' }],
            }),
            smoker.token,
          );
          waits.push(performance.now() - before);
          await setTimeout(10);
        }
      };
      await Promise.all([smoke(), ...phones.map(flood)]);
      const [rate, p99] = [
        (1000 * rows) / (performance.now() - started),
        quantile(Float64Array.from(waits).sort(), 0.99),
      ];
      console.log(
        `  From ${name}: ${Math.round(rate)} rows a second; p99 of ${waits.length} cigarette logs ${p99.toFixed(0)} ms; targets 50,000 and 100 ms: ${rate >= 5e4 && p99 < 100 ? 'met' : 'missed'}`,
      );
      total += rows;
    }
    const started = performance.now();
    await exportStudy({ data, out });
    console.log(`  Export: ${Math.round((1000 * total) / (performance.now() - started))} rows a second`);
  } finally {
    server.kill();
    for (const folder of [data, out]) rmSync(folder, { recursive: true, force: true });
  }
}
