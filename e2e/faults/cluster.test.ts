// Two servers and two workers, each a real process with a folder of its own, on one PostgreSQL and one bucket.

import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { evaluate, simulate } from '../../src/api/index.node.ts';
import { Random } from '../../src/core/random.ts';
import { DAY, HOUR } from '../../src/core/time.ts';
import { serve } from '../../src/server/index.node.ts';
import { openQueue } from '../../src/store/queue/queue.node.ts';
import { AIDS, answersTo, BASELINE } from '../support/answers.mjs';
import { startNode, startUnlit } from '../support/cli.ts';
import { contentsOf, folderWith, ROOT } from '../support/files.ts';
import { mockPushService } from '../support/push.mjs';
import { JOINED } from '../support/running-trial.ts';
import { startStudy } from '../support/server.ts';
import { freshBucket, hasServices, startPostgres } from '../support/services.ts';
import { keysIn, PATIENCE } from '../support/workers.ts';
import { FULL } from './support.ts';

const [PEOPLE, ROUNDS] = FULL ? [250, 36] : [12, 3];
const FITTING = FULL ? { folds: 3, epochs: 4 } : { folds: 2, model: 'trees' };
/** Twelve waking hours a day, after the baseline. */
const POINTS = Array.from(
  { length: ROUNDS },
  (_, i) => JOINED + (8 + Math.floor(i / 12)) * DAY + (i % 12) * HOUR,
);
const ROLES = ['serve', 'serve', 'worker', 'worker'];
const WORKERS = [2, 3];

describe.skipIf(!hasServices)('a cluster', () => {
  const random = new Random(Number(process.env.UNLIT_FAULTS_SEED ?? 1));
  const [clock, folders] = [join(folderWith(), 'clock'), ROLES.map(() => folderWith())];
  const [members, endings, tally] = [[], [], { kills: 0, restarts: 0 }];
  let postgres, database, twin, objects, service, queue, now;

  const setClock = (instant) => {
    now = instant;
    writeFileSync(`${clock}.new`, String(now));
    renameSync(`${clock}.new`, clock);
  };
  async function rows(text, url = database) {
    const client = new pg.Client(url).on('error', () => undefined);
    await client.connect();
    return (await client.query(text).finally(() => client.end())).rows;
  }
  function start(index) {
    const own =
      ROLES[index] === 'serve' ? ['--port', '0', '--push-origins', service.origin] : ['--jobs', '1'];
    const { child, done } = startNode(
      ['--import', join(ROOT, 'e2e/faults/cluster-clock.mjs'), join(ROOT, 'dist/cli/main.node.js')].concat([
        ROLES[index],
        '--data',
        folders[index],
        '--lease',
        '3',
        ...own,
      ]),
      { UNLIT_DATABASE: database, UNLIT_OBJECTS: objects, UNLIT_TEST_CLOCK: clock },
    );
    const ready = Promise.race([new Promise((resolve) => child.stdout.once('data', resolve)), done]);
    members[index] = { child, done, ready };
    endings.push(done);
  }
  async function kill(index) {
    members[index].child.kill('SIGKILL');
    await members[index].done;
    tally.kills++;
  }
  const allReady = () => Promise.all(members.map(({ ready }) => ready));
  async function restartPostgres() {
    // A process that starts while it is away ends with a message, as it should.
    await allReady();
    await postgres.restart(random.pick(['immediate', 'fast']));
    tally.restarts++;
  }
  const wake = () => Promise.allSettled(['decisions', 'prompts'].map((name) => queue.send(`chore-${name}`)));
  /** The chores' own timers would do, but take 15 seconds. */
  const roundEnds = () =>
    vi.waitFor(
      async () => {
        await wake();
        const left = `select id from participants where next_decision <= ${now} union all select id from prompts where push_after <= ${now}`;
        expect(await rows(left)).toEqual([]);
      },
      { ...PATIENCE, interval: 200 },
    );

  beforeAll(async () => {
    [postgres, objects, service] = await Promise.all([
      startPostgres(),
      freshBucket(),
      mockPushService(() => now),
    ]);
    database = await postgres.freshDatabase();
    setClock(JOINED);
    const server = await startStudy({
      ...{ template: 'trial', backend: 'postgres', services: { database, objects } },
      ...{ now: () => now, pushOrigins: [service.origin] },
      change: (text) => text.replace(/alerts_per_day: \d+/, 'threshold: 0'),
    });
    server.clock.set(JOINED);
    for (let index = 0; index < PEOPLE; index++) {
      const { id, token, send } = await server.join();
      await send(answersTo('baseline', { ...BASELINE, ...AIDS }));
      await server.call('PUT /api/me/push', token, service.subscriptionOf(id));
    }
    setClock(POINTS[0] - HOUR);
    await server.tick();
    await server.close();
    twin = `${database}_twin`;
    const name = database.split('/').pop();
    await rows(`create database ${name}_twin template ${name}`, postgres.url);
    queue = await openQueue(database, 'client');
    for (const index of ROLES.keys()) start(index);
    await allReady();
  });
  afterAll(async () => {
    for (const { child } of members) child.kill('SIGKILL');
    await queue?.close();
    service?.close();
    await postgres?.close();
  });

  test('killed at random, it decides each point once, as one calm server does, and pushes nothing twice', async () => {
    for (const [round, point] of POINTS.entries()) {
      const pushed = service.got.length;
      // Every so often no worker is left, and the servers must finish the round.
      const victims = round % 6 === 1 ? WORKERS : [random.below(ROLES.length)];
      setClock(point);
      await wake();
      // Some blows fall as the round begins, and some at its first push.
      const deadline = performance.now() + (round % 2 === 0 ? 1500 : random.below(700));
      while (performance.now() < deadline && service.got.length === pushed) await sleep(2);
      await Promise.all([...victims.map(kill), round % 3 === 2 && restartPostgres()]);
      await roundEnds();
      for (const index of victims) start(index);
    }

    let time = POINTS[0] - HOUR;
    const calm = await serve({
      data: folderWith(),
      database: twin,
      objects,
      port: 0,
      now: () => time,
      onLog() {},
    });
    for (time of POINTS) await calm.tick();
    await calm.close();
    const log = `select participant, due, time, reason, risk, probability, treated, option, message
      from decisions order by 1, 2`;
    const decisions = await rows(log);
    expect(decisions).toEqual(await rows(log, twin));
    const onTime = decisions.filter(({ due }) => POINTS.includes(Number(due)));
    expect(onTime.filter(({ due, time }) => due === time)).toHaveLength(PEOPLE * ROUNDS);
    const randomised = onTime.filter(({ probability }) => probability > 0);
    expect(randomised.length).toBeGreaterThanOrEqual(PEOPLE);

    const prompts = await rows(`select participant || ' ' || id as name, delivery from prompts`);
    const named = (...deliveries) =>
      prompts.filter(({ delivery }) => deliveries.includes(delivery)).map(({ name }) => name);
    const got = service.got.map(({ to, payload }) => `${to} ${payload.prompt}`);
    expect(new Set(got).size).toBe(got.length);
    // A push that a kill cut short is logged as unknown, whether or not it went out.
    expect(got).toEqual(expect.arrayContaining(named('pushed')));
    expect(named('pushed', 'unknown')).toEqual(expect.arrayContaining(got));
    const messages = decisions
      .filter(({ treated }) => Number(treated))
      .map((own) => `${own.participant} support:${own.due}`);
    expect(
      named('pushed', 'unknown')
        .filter((name) => name.includes('support:'))
        .sort(),
    ).toEqual(messages.sort());
    expect(named('pushed').length).toBeGreaterThan(0);
    if (FULL)
      console.log({
        ...tally,
        points: onTime.length,
        randomised: randomised.length,
        pushes: got.length,
        unknown: named('unknown').length,
      });
  }, 3_600_000);

  test('an evaluation whose workers are killed equals the local one, and leaves nothing behind', async () => {
    const [study, near, far] = [folderWith(), folderWith(), folderWith()];
    await simulate({ out: study, people: 6, baselineDays: 1, afterDays: 0, photoDays: 0, members: 0 });
    await evaluate('sensors', study, { out: near, ...FITTING });
    await allReady();
    const flags = Object.entries({ ...FITTING, database, objects }).map(
      ([name, value]) => `--${name}=${value}`,
    );
    const { child, done } = startUnlit(['evaluate', 'sensors', study, '--out', far, ...flags]);
    const isOver = () => child.exitCode !== null;
    for (let blow = 0; blow < (FULL ? 5 : 1); blow++) {
      const taken = `select from pgboss.job where name = 'fits' and state = 'active' and started_on > now() - interval '0.4s'`;
      while (!isOver() && (await rows(taken)).length === 0) await sleep(50);
      if (blow > 0) await sleep(random.below(3000));
      const victims = blow === 0 ? WORKERS : [random.below(ROLES.length)];
      await Promise.all([...victims.map(kill), blow % 2 === 0 && restartPostgres()]);
      for (const index of victims) start(index);
    }
    expect(await done).toMatchObject({ code: 0 });
    expect(contentsOf(far)).toEqual(contentsOf(near));
    await vi.waitFor(async () => expect(await keysIn(objects, 'work/')).toEqual([]), PATIENCE);
    expect(await rows(`select from pgboss.job where name in ('fits', 'tickets')`)).toEqual([]);

    await allReady();
    for (const member of members) member.child.kill('SIGTERM');
    const ended = await Promise.all(endings);
    // None ended by itself: each was killed, or stopped when asked to.
    expect(ended.filter(({ code }) => code !== null).map(({ code }) => code)).toEqual([0, 0, 0, 0]);
    expect(ended.map(({ stderr }) => stderr).join()).toMatch(/"job":"fits","attempt":[1-9],"outcome":"done"/);
    if (FULL) console.log(tally);
  }, 3_600_000);
});
