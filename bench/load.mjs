// BENCH_PEOPLE, BENCH_MINUTES and BENCH_HERTZ size the run. BENCH_DATABASE names an empty PostgreSQL database.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { sql } from 'kysely';
import { quantile } from '../dist/core/numbers.js';
import { Random } from '../dist/core/random.js';
import { HOUR, MINUTE, SECOND } from '../dist/core/time.js';
import { backup, restore } from '../dist/server/index.node.js';
import { REPLAN_AFTER } from '../dist/store/planning.node.js';
import { withStore } from '../dist/store/store.node.js';
import { MOMENT } from '../e2e/support/answers.mjs';
import { mockPushService } from '../e2e/support/push.mjs';
import { WORK } from './harness.mjs';
import { END, tokenOf } from './large-study.mjs';
import { clientOf, liveTrial, motionOf, recordOf } from './live-trial.mjs';
import { measuredServer } from './measured-server.mjs';

const PEOPLE = Number(process.env.BENCH_PEOPLE ?? 10_000);
const MINUTES = Number(process.env.BENCH_MINUTES ?? 10);
const HERTZ = Number(process.env.BENCH_HERTZ ?? 1);
const TARGET_MS = 200;
/** Two rounds fall within any run of a minute or more. */
const BETWEEN_ROUNDS = (MINUTES * MINUTE) / 2;
/** People are then awake in all four of the study's time zones. */
const FIRST_ROUND = Math.ceil((END + 15 * HOUR) / BETWEEN_ROUNDS) * BETWEEN_ROUNDS;
const START = FIRST_ROUND - BETWEEN_ROUNDS / 5;
const RAMP = { factors: [1.5, 2, 3, 4, 5, 6, 8, 12], lasting: 10 * SECOND };

async function moved(where, database) {
  // A restore logs every point up to its own time as missed.
  const now = () => START;
  const { file } = await backup({
    ...where,
    now,
    out: join(where.data, 'moving.jsonl.gz'),
    unencrypted: true,
  });
  const there = { data: join(where.data, 'on-postgres'), database, objects: 'folder' };
  await restore(file, { ...there, now });
  return there;
}

/** Leaves the trial as a server that has been running would: planned, tallied, and with a round behind it. */
async function prepare(push) {
  const where = await liveTrial('load', PEOPLE, push.subscription);
  await withStore(where, async ({ db }) => {
    const protocol = JSON.parse((await db.selectFrom('protocols').select('body').executeTakeFirst()).body);
    // Everyone is randomised in every round, and a tenth get a message, as in an hour of the template's rule.
    Object.assign(protocol.intervention, { alerts_per_day: undefined, threshold: 0, probability: 0.1 });
    protocol.intervention.availability = { min_gap_minutes: 0, daily_cap: 48 };
    protocol.intervention.decision_points.every_minutes = BETWEEN_ROUNDS / MINUTE;
    await db
      .updateTable('protocols')
      .set({ body: JSON.stringify(protocol) })
      .execute();
    await db
      .updateTable('participants')
      .set({ next_decision: FIRST_ROUND - BETWEEN_ROUNDS })
      .execute();
  });
  const options = { ...where, pushOrigins: [push.origin], durable: false };
  const before = await measuredServer(options, FIRST_ROUND - BETWEEN_ROUNDS, { isStill: true });
  await before.tick();
  await before.close();
  // People join at all hours, so their prompts are laid out again at all hours.
  const planned = sql`${START} - seed * ${REPLAN_AFTER / PEOPLE}`;
  await withStore(where, ({ db }) => db.updateTable('participants').set({ planned }).execute());
  return process.env.BENCH_DATABASE ? moved(where, process.env.BENCH_DATABASE) : where;
}

/**
 * Sends at random moments whether or not earlier requests were answered, and times each from the moment it was
 * meant to go. So a stall counts against every request that it delays.
 */
async function offer(send, perSecond, lasting, random) {
  const [waits, errors] = [[], []];
  const started = performance.now();
  const gap = () => (-SECOND / perSecond) * Math.log(1 - random.uniform());
  let sent = 0;
  for (let due = started; due < started + lasting; due += gap()) {
    while (due > performance.now()) await setTimeout(due - performance.now());
    const meant = due;
    sent++;
    send()
      .catch((error) => errors.push(error.message))
      .then(() => waits.push(performance.now() - meant));
  }
  return async () => {
    while (waits.length < sent) await setTimeout(50);
    return { waits, errors };
  };
}

function summary({ waits, errors }) {
  const sorted = Float64Array.from(waits).sort();
  const [p50, p99, max] = [0.5, 0.99, 1].map((share) => quantile(sorted, share));
  const times = `p50 ${p50.toFixed(1)} ms, p99 ${p99.toFixed(0)} ms, max ${max.toFixed(0)} ms`;
  const isMet = p99 < TARGET_MS && errors.length === 0;
  return { isMet, text: `${waits.length} uploads, ${errors.length} errors; ${times}` };
}

function phones(server, client, random) {
  const motion = motionOf(60, HERTZ);
  let turn = 0;
  return () => {
    const now = server.now();
    const records = [motion(now)];
    // In a waking day, about ten logs and five answers.
    if (random.chance(0.01)) records.push(recordOf(now, { kind: 'event', event: 'craving', level: 3 }));
    if (random.chance(0.005))
      records.push(recordOf(now, { kind: 'answers', survey: 'moment', protocolVersion: 1, answers: MOMENT }));
    return client.upload(tokenOf(turn++ % PEOPLE), records);
  };
}

async function sustain(server, send, push, random) {
  const minutes = [];
  const cpuOf = (metric) => metric('process_cpu_seconds_total');
  let earlier = server.metrics();
  for (let minute = 0; minute < MINUTES; minute++) {
    const lasting = Math.min(1, MINUTES - minute) * MINUTE;
    const answered = await offer(send, PEOPLE / 60, lasting, random);
    const later = server.metrics();
    const report = ([done, before, after]) => {
      const [resident, heap] = ['process_resident_memory_bytes', 'nodejs_heap_size_used_bytes'].map((name) =>
        Math.round(after(name) / 1e6),
      );
      const cpu = Math.round((100 * SECOND * (cpuOf(after) - cpuOf(before))) / lasting);
      console.log(
        `  Minute ${minute + 1}: ${summary(done).text}; ${resident} MB resident, ${heap} MB heap; ${cpu}% of a core`,
      );
      return done;
    };
    minutes.push(Promise.all([answered(), earlier, later]).then(report));
    earlier = later;
  }
  const all = await Promise.all(minutes);
  const [waits, errors] = [all.flatMap((own) => own.waits), all.flatMap((own) => own.errors)];
  const { text, isMet } = summary({ waits, errors });
  const metric = await earlier;
  const decided = metric('unlit_decision_lag_seconds_count');
  const lag = (metric('unlit_decision_lag_seconds_sum') / decided).toFixed(1);
  console.log(
    `  In all: ${text}; target p99 under ${TARGET_MS} ms, with both rounds made: ${isMet && decided >= 2 * PEOPLE ? 'met' : 'missed'}`,
  );
  console.log(
    `  ${decided} decisions, on average ${lag} s late; ${metric('unlit_decisions_missed_total')} missed; ${push.got.length} pushes; ${metric('unlit_errors_total')} errors in the log`,
  );
  for (const message of new Set(errors)) console.log(`  Error: ${message}`);
}

async function ramp(send, random) {
  let most = 0;
  for (const factor of RAMP.factors) {
    const rate = (factor * PEOPLE) / 60;
    const { text, isMet } = summary(await (await offer(send, rate, RAMP.lasting, random))());
    console.log(`  At ${Math.round(rate)} a second: ${text}`);
    if (!isMet) break;
    most = rate;
  }
  if (most === 0) console.log('  It saturates below the first step.');
  else if (most === (RAMP.factors.at(-1) * PEOPLE) / 60) console.log('  It did not saturate.');
  else
    console.log(
      `  The most within the target was ${Math.round(most)} uploads a second, or ${Math.round(60 * most)} people.`,
    );
}

export async function load() {
  const push = await mockPushService();
  const where = await prepare(push);
  push.got.length = 0;
  const server = await measuredServer({ ...where, pushOrigins: [push.origin] }, START, { isStill: true });
  await server.setClock(START);
  const [client, random] = [clientOf(server), new Random(1)];
  const send = phones(server, client, random);
  console.log(
    `\n${PEOPLE} simulated people each upload a minute of motion at ${HERTZ} Hz, every minute for ${MINUTES}, through two decision rounds, on ${process.env.BENCH_DATABASE ? 'PostgreSQL' : 'SQLite'}`,
  );
  try {
    await sustain(server, send, push, random);
    // So that no round falls within the ramp.
    await server.setClock(server.now(), { isStill: true });
    await ramp(send, random);
  } finally {
    client.close();
    await server.close();
    push.close();
    rmSync(join(WORK, 'load'), { recursive: true, force: true });
  }
}
