import { subscribe } from 'node:diagnostics_channel';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Random } from '../src/core/random.ts';
import { MINUTE } from '../src/core/time.ts';
import { activateModel, registerModel, serve } from '../src/server/index.node.ts';
import { readModel } from '../src/signals/model-folder.node.ts';
import { readHistories } from '../src/signals/risk/history.node.ts';
import { answersTo, SMOKE, SURROUNDINGS } from './support/answers.mjs';
import { ROOT } from './support/files.ts';
import { expectClose } from './support/numbers.ts';
import { inDatabase, startStudy } from './support/server.ts';

const MODEL = join(ROOT, 'e2e/fixtures/risk-format-1');
const BACKBONE = 'a'.repeat(64);
const START = Date.UTC(2025, 5, 2, 9);
const random = new Random(1);
const children = [];
subscribe('child_process', (started) => children.push(started.process));
let server;
let person;

const at = (minutes) => START + minutes * MINUTE;
const rowsOf = (table) => inDatabase(server, (db) => db.selectFrom(table).selectAll().execute());
const minutesScored = async (source) =>
  (await rowsOf('scores'))
    .flatMap((row) => (row.source === source ? (row.time - START) / MINUTE : []))
    .sort((a, b) => a - b);

function motion(from, until, trigger = 'continuous') {
  const offsets = Array.from({ length: 6 * (until - from) }, (_, step) => step * 10_000);
  const axis = (rest) => offsets.map(() => Number(random.normal(rest, 1).toFixed(2)));
  const channels = { acc_x: axis(0), acc_y: axis(0), acc_z: axis(9.8) };
  return { kind: 'motion', time: at(from), trigger, source: 'devicemotion', offsets, channels };
}

function photo(more) {
  const values = Array.from({ length: 16 }, () => Number(random.normal(1, 1).toFixed(3)));
  return answersTo('surroundings', SURROUNDINGS, {
    photo: { features: { backbone: BACKBONE, values } },
    ...more,
  });
}

async function sendAt(minutes, ...records) {
  server.clock.set(at(minutes));
  expect((await person.send(...records)).rejected).toEqual([]);
}

beforeAll(async () => {
  const change = (text) =>
    `simulated: true\n${text.replace('  kinds:', '  kinds:\n    motion: How your phone moves.')}`;
  server = await startStudy({ template: 'photos', change });
  server.clock.set(at(-30));
  person = await server.join();
  await inDatabase(server, (db) =>
    db
      .updateTable('models')
      .set({ outputs: `["${BACKBONE}:16"]` })
      .execute(),
  );
});
afterAll(() => server.close());

test('with no risk model, nothing is scored and nothing piles up', async () => {
  await sendAt(-10, motion(-20, -10), photo());
  await server.tick();
  expect([await rowsOf('scores'), await rowsOf('unscored')]).toEqual([[], []]);
  const { data } = server;
  await activateModel('risk', (await registerModel(MODEL, { data })).version, { data, unproven: true });
});

test('a window is scored once it has ended and most of it has come, and a report’s own records are not', async () => {
  await sendAt(9, motion(0, 4), motion(4, 9));
  await server.tick();
  expect(await minutesScored('sensors')).toEqual([5]);
  const event = crypto.randomUUID();
  await sendAt(21, motion(9, 12), motion(15, 20, 'report'), { ...SMOKE, id: event }, photo({ event }));
  await server.tick();
  expect([await minutesScored('sensors'), await minutesScored('photos')]).toEqual([[5, 10], []]);
  await sendAt(30, motion(12, 14));
  await server.tick();
  expect(await minutesScored('sensors')).toEqual([5, 10, 15]);
  const { received } = (await rowsOf('scores')).find(({ time }) => time === at(15));
  expectClose([received], [at(30.5)], MINUTE / 2);
});

test('a prompted photo is scored from its features', async () => {
  const { id, due } = (await person.refresh()).prompts.at(-1);
  await sendAt((due - START) / MINUTE + 1, photo({ prompt: id, time: due }));
  await server.tick();
  expect(await minutesScored('photos')).toEqual([(due - START) / MINUTE]);
});

test('a crashed process or a restart loses no score', async () => {
  children.findLast(({ spawnargs }) => /streams.worker/.test(spawnargs.join())).kill('SIGKILL');
  await sendAt(40, motion(35, 40));
  for (const _ of [1, 2]) await server.tick();
  expect(server.logs.filter(({ job }) => job === 'streams')).toHaveLength(1);
  expect(await minutesScored('sensors')).toEqual([5, 10, 15, 40]);

  await sendAt(44, motion(40, 44));
  await server.close();
  const again = await serve({ data: server.data, port: 0, now: () => at(46), onLog() {} });
  await again.tick();
  await again.close();
  expect(await minutesScored('sensors')).toEqual([5, 10, 15, 40, 45]);
});

test('the server’s scores are those that the same model gives on the export', async () => {
  const { people } = await readHistories(
    await server.exported(),
    { model: await readModel(MODEL), jobs: 1 },
    {},
  );
  const [live, offline] = [await rowsOf('scores'), people[0].scores].map((all) =>
    all.filter(({ time }) => time > START).sort((a, b) => a.time - b.time),
  );
  expect(offline.map(({ source, time }) => [source, time])).toEqual(
    live.map(({ source, time }) => [source, time]),
  );
  expect(new Set(live.map(({ value }) => value)).size).toBeGreaterThan(3);
  expectClose(...[live, offline].map((all) => all.map(({ value }) => value)), 1e-9);
});
