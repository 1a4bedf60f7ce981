// Every route, page and command of the server, at three sizes. BENCH_SIZES and BENCH_PARTS choose among them.
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { HOUR } from '../dist/core/time.js';
import { registerModel, setStaff } from '../dist/server/index.node.js';
import { keepFigures } from '../dist/server/results/kept.node.js';
import { withStore } from '../dist/store/store.node.js';
import { newCode } from '../dist/trial/codes.js';
import { mockPushService } from '../e2e/support/push.mjs';
import { here, WORK } from './harness.mjs';
import { STUDY, tokenOf } from './large-study.mjs';
import { measuredServer } from './measured-server.mjs';
import { ROUTE_NAMES, timingClient } from './routes/client.mjs';
import { timeCommands } from './routes/commands.mjs';
import { SCREENS_LEFT_OUT, timePages } from './routes/pages.mjs';
import { LEFT_OUT, ONCE, REPEATED } from './routes/requests.mjs';
import { DAYS, FOR_EACH_PERSON, keptStudy, NOW } from './routes/study.mjs';
import { Table } from './routes/table.mjs';

const SIZES = (process.env.BENCH_SIZES ?? '10,100,1000').split(',').map(Number);
const PARTS = (process.env.BENCH_PARTS ?? 'commands,pages,routes').split(',');
const TURNS = 3;

async function timed(work) {
  const started = performance.now();
  await work();
  return { ms: performance.now() - started };
}

/** The numbers of some people who have not withdrawn. */
async function takingPart({ db }) {
  const rows = await db
    .selectFrom('participants')
    .select('id')
    .where('withdrawn', 'is', null)
    .orderBy('id')
    .execute();
  return rows.map(({ id }) => Number(id.slice(1)));
}

async function timeServer(data, notes) {
  const staffToken = await setStaff('Ada', { data, role: 'admin' });
  await setStaff('Ada', { data, role: 'unblinded', study: STUDY });
  await registerModel(here('../e2e/fixtures/risk-format-1'), { data });
  const people = await withStore(data, takingPart);
  const figuring = await timed(() => withStore(data, ({ db }) => keepFigures(db, STUDY, NOW)));
  notes.commands('the Trial page’s figures, in the background', figuring);
  const push = await mockPushService();
  const server = await measuredServer({ data, rateLimit: 1e6, pushOrigins: [push.origin] }, NOW);
  try {
    await server.tick();
    await server.setClock(NOW + HOUR);
    await server.stall();
    notes.commands('a round of decisions and prompts', {
      ...(await timed(server.tick)),
      stall: await server.stall(),
    });
    if (PARTS.includes('pages')) {
      const [person, recoveryCode] = [people.at(-1), newCode()];
      const [call, token] = [timingClient(server, staffToken, () => undefined), tokenOf(person)];
      await call('POST /api/me/recovery-code', { token, body: { recoveryCode } });
      const state = await call('GET /api/me', { token });
      await timePages({ url: server.url, staffToken, person, recoveryCode, state, note: notes.pages });
    }
    if (!PARTS.includes('routes')) return;
    const call = timingClient(server, staffToken, notes.routes);
    const setting = { call, now: server.now, subscription: push.subscription };
    for (const act of REPEATED)
      for (let turn = 0; turn < TURNS; turn++) await act({ ...setting, turn, person: people[turn] });
    for (const act of ONCE) await act({ ...setting, person: people[TURNS], other: people[TURNS + 1] });
  } finally {
    await server.close();
    push.close();
  }
}

export async function routes() {
  const { posts, auditEntries } = FOR_EACH_PERSON;
  console.log(
    `\nA simulated trial after ${DAYS} days on SQLite, with ${posts} posts and ${auditEntries} audit entries a person`,
  );
  const tables = {
    commands: new Table('Commands and chores', SIZES),
    pages: new Table('Pages', SIZES),
    routes: new Table('Routes', SIZES),
  };
  const folder = join(WORK, 'routes');
  const data = join(folder, 'data');
  for (const size of SIZES) {
    const notes = Object.fromEntries(
      Object.entries(tables).map(([part, table]) => [part, table.noteFor(size)]),
    );
    rmSync(folder, { recursive: true, force: true });
    cpSync(await keptStudy(size), data, { recursive: true });
    if (PARTS.includes('commands')) await timeCommands(data, folder, notes.commands);
    await timeServer(data, notes);
  }
  rmSync(folder, { recursive: true });
  for (const table of Object.values(tables)) table.print();
  for (const [name, why] of Object.entries({ ...LEFT_OUT, ...SCREENS_LEFT_OUT }))
    console.log(`  Left out: ${name}, as ${why}`);
  const known = new Set([
    ...tables.routes.names().map((name) => name.split('?')[0]),
    ...Object.keys(LEFT_OUT),
  ]);
  const missing = ROUTE_NAMES.filter((name) => !known.has(name));
  if (PARTS.includes('routes') && missing.length > 0)
    throw new Error(`Neither timed nor left out: ${missing.join(', ')}.`);
}
