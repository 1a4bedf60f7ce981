import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { evaluate, simulate, train } from '../src/api/index.node.ts';
import { HOUR } from '../src/core/time.ts';
import { startChores } from '../src/server/chores.node.ts';
import { inTurn } from '../src/server/jobs/turns.node.ts';
import { bucketBlobs } from '../src/store/bucket.node.ts';
import { openQueue } from '../src/store/queue/queue.node.ts';
import { handIn, sweepWork, takeTicket } from '../src/store/queue/tickets.node.ts';
import { newScratch, sweepScratch } from '../src/store/scratch.node.ts';
import { tinyBackbone } from './support/backbone.ts';
import { startNode, startUnlit, unlit } from './support/cli.ts';
import { contentsOf, folderWith, ROOT } from './support/files.ts';
import { livedTrial } from './support/register.ts';
import { riskStudy, riskTables } from './support/risk-study.ts';
import { startStudy } from './support/server.ts';
import { hasServices } from './support/services.ts';
import { keysIn, PATIENCE, startWorker } from './support/workers.ts';

const eventually = (check) => vi.waitFor(check, PATIENCE);

test('on SQLite a server never loads pg-boss, and a worker says that it is not needed', async () => {
  const script = `const { serve } = await import('./dist/server/index.node.js');
    const { tick, close } = await serve({ data: process.argv[1], port: 0 });
    await tick().then(close);
    console.log(Object.keys((await import('node:module')).createRequire(import.meta.url).cache).join())`;
  const { stdout } = await startNode(['--input-type=module', '-e', script, folderWith()]).done;
  expect([/libsql/.test(stdout), /pg-boss/.test(stdout)]).toEqual([true, false]);
  expect(await unlit('worker', '--data', folderWith())).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('A worker needs PostgreSQL'),
  });
});

test('working files of an earlier process with this one’s id are swept, as after a container’s restart', async () => {
  const store = { folder: folderWith() };
  const [earlier, own] = [await newScratch(store), await newScratch(store)];
  utimesSync(earlier, 1, 1);
  await sweepScratch(store);
  expect([earlier, own].map(existsSync)).toEqual([false, true]);
});

describe.skipIf(!hasServices)('with PostgreSQL', () => {
  const small = riskStudy(riskTables({ people: 6, days: 3, streams: false }));
  let server, where, queue, people, token, worker;
  const call = (route, body) => server.call(route.replace(' ', ' /api/studies/trial'), token, body);
  const fetchOwn = (path, init) =>
    fetch(`${server.url}/api/studies/trial${path}`, {
      ...init,
      headers: { authorization: `Bearer ${token}` },
    });
  const exported = async () => Buffer.from(await (await fetchOwn('/export')).arrayBuffer());
  const latestIs = (wanted) =>
    eventually(async () => expect((await call('GET /training')).body[0]).toMatchObject(wanted));
  const nothingIsLeft = () =>
    eventually(async () => expect(await keysIn(where.objects, 'work/')).toEqual([]));
  let now = Date.now();
  beforeAll(async () => {
    server = await startStudy({ template: 'trial', backend: 'postgres', now: () => now });
    where = { database: server.location.database, objects: server.location.objects };
    [people, token] = [await livedTrial(server, 7), await server.staff('Root', 'admin')];
    queue = await openQueue(where.database, 'client');
  });
  afterAll(() => Promise.all([worker?.close(), server.close(), queue.close()]));

  test('no data leaves for workers that are not there', async () => {
    await expect(evaluate('risk', small, where)).rejects.toThrow('No worker is connected');
    await expect(evaluate('risk', small, { database: where.database })).rejects.toThrow('Give both');
    expect(await keysIn(where.objects, 'work/')).toEqual([]);
  });

  test('an erasure breaks off an export that is under way, and removes its parts', async () => {
    const standIn = await openQueue(where.database, 'worker');
    const { id } = await server.join();
    await eventually(() =>
      standIn
        .survey()
        .then(() => expect(server.logs).toContainEqual(expect.objectContaining({ connected: true }))),
    );
    const asked = fetchOwn('/export');
    const job = await vi.waitUntil(() => standIn.take('exports'), PATIENCE);
    await bucketBlobs(where.objects).put(`work/${job.data.ticket}/0-0`, Buffer.from('first part'));
    const reader = (await asked).body.getReader();
    expect(String(Buffer.from((await reader.read()).value))).toBe('first part');
    await call(`DELETE /participants/${id}`);
    await expect(reader.read()).rejects.toThrow();
    await nothingIsLeft();
    await job.drop();
    await standIn.close();
  });

  test('a chore that runs alone keeps its turn past its lease, and loses it when its process falls silent', async () => {
    const queues = await Promise.all([0, 1].map(() => openQueue(where.database, 'client', 1000)));
    await queue.define('chore-test', 'stately');
    const runs = [];
    const all = [];
    for (const [index, own] of queues.entries()) {
      const chore = {
        name: 'test',
        run: async () => void runs.push(index),
        isBusy: () => runs.includes(index),
      };
      all.push(startChores([inTurn(chore, own)], () => undefined));
      await all[index].tick();
    }
    const contest = async () => {
      await queue.maintain();
      await all[1].tick();
    };
    await eventually(() => contest().then(() => expect(runs.length).toBeGreaterThan(6)));
    expect(runs).not.toContain(1);
    await queues[0].close();
    await eventually(() => contest().then(() => expect(runs).toContain(1)));
    await Promise.all(all.map((chores) => chores.stop()));
    await queues[1].close();
  });

  test('a lone server exports by itself; a worker takes that over, and makes the same bytes', async () => {
    await vi.waitUntil(async () => !(await queue.survey()).hasWorkers, PATIENCE);
    const madeByServer = await exported();
    expect(madeByServer.includes(people[0].id)).toBe(true);
    worker = await startWorker(where, { now: () => now });
    await eventually(() =>
      expect(server.logs.findLast(({ event }) => event === 'workers').connected).toBe(true),
    );
    expect((await exported()).equals(madeByServer)).toBe(true);
    await eventually(() => expect(worker.did('exports')).toBe(1));
    await nothingIsLeft();
  });

  test('a forum’s file goes to the worker through the bucket, and one that is never imported goes', async () => {
    const [id, abandoned] = [randomUUID(), randomUUID()];
    const body = 'id,thread,time,text\na,a,2024-01-01,Day one\n';
    for (const own of [id, abandoned])
      await fetchOwn(`/community/imports/${own}/posts.csv`, { method: 'PUT', body });
    await call(`POST /community/imports/${id}`, { format: 'table' });
    await eventually(async () => {
      expect((await call('GET /community/sources')).body.imports).toMatchObject([{ report: { added: 1 } }]);
      expect(await keysIn(where.objects, 'uploads/')).toEqual([`uploads/${abandoned}-trial/posts.csv`]);
    });
    now += 7 * HOUR;
    await eventually(() =>
      server.tick().then(async () => expect(await keysIn(where.objects, 'uploads/')).toEqual([])),
    );
  });

  test('training is cancelled from the server, and taken up when its worker stops', async () => {
    const { id } = (await call('POST /training', { kind: 'risk', folds: 2 })).body;
    await eventually(() => expect(existsSync(join(worker.data, 'training', id))).toBe(true));
    await call(`POST /training/${id}/cancel`);
    await eventually(async () => expect(await queue.query('liveTickets')).toEqual([]));
    await eventually(() => expect(existsSync(join(worker.data, 'training'))).toBe(false));

    const both = [worker, await startWorker(where, { now: () => now })];
    const starts = ({ logs }) => logs.filter(({ event }) => event === 'training').length;
    const before = both.map(starts);
    await call('POST /training', { kind: 'risk', folds: 2 });
    const first = await vi.waitUntil(() => both.find((own, index) => starts(own) > before[index]), PATIENCE);
    worker = both.find((own) => own !== first);
    await first.close();
    await latestIs({
      state: 'done',
      version: 1,
      notes: expect.arrayContaining([expect.stringContaining('started again')]),
    });
    expect([worker.did('fits'), starts(server)]).toEqual([2, 0]);
    await nothingIsLeft();
  });

  test('the environment alone sends nothing to the workers', async () => {
    const before = worker.did('fits');
    const env = { UNLIT_DATABASE: where.database, UNLIT_OBJECTS: where.objects };
    const { code } = await startUnlit(['evaluate', 'risk', small, '--folds', '2', '--out', folderWith()], env)
      .done;
    expect([code, worker.did('fits')]).toEqual([0, before]);
  });

  describe('fits by workers give the same files as at home', () => {
    const [simulated, backbone] = [folderWith(), tinyBackbone()];
    beforeAll(() => simulate({ out: simulated, people: 2, baselineDays: 2, afterDays: 0, members: 12 }));
    test.each([
      ['risk', evaluate, small, { folds: 2 }],
      [
        'posts',
        train,
        simulated,
        { model: 'encoder', backbone: join(ROOT, 'e2e/fixtures/tiny-bert'), epochs: 1 },
      ],
      ['photos', train, simulated, { backbone, model: 'image-only', fineTune: 1, epochs: 1 }],
    ])('%s', async (signal, make, study, options) => {
      const [near, far, before] = [folderWith(), folderWith(), worker.did('fits')];
      await Promise.all([
        make(signal, study, { ...options, out: near }),
        make(signal, study, { ...options, ...where, out: far }),
      ]);
      // A plot's ids count up within a process.
      expect({ ...contentsOf(far), 'report.html': '' }).toEqual({ ...contentsOf(near), 'report.html': '' });
      expect(worker.did('fits') - before).toBeGreaterThanOrEqual(2);
      expect(await keysIn(where.objects, 'work/')).toEqual([]);
    });
    test('and the worker keeps none of it', () =>
      eventually(() => expect(readdirSync(join(worker.data, 'scratch'))).toEqual([])));
  });

  test('a worker refuses a task that is not Unlit’s, and a ticket’s files go when it lapses', async () => {
    const exchange = { queue, blobs: bucketBlobs(where.objects) };
    const ticket = await takeTicket(exchange);
    const fit = { ticket: ticket.id, crew: 'a', parts: 0, script: './other.js', task: 'fit' };
    await handIn(queue, 'fits', fit, { id: randomUUID() });
    await eventually(async () =>
      expect(await queue.query('jobsOfTicket', ticket.id)).toMatchObject([
        { output: { problem: 'it is not one of Unlit’s tasks' } },
      ]),
    );
    for (const id of [ticket.id, randomUUID()])
      await exchange.blobs.put(`work/${id}/input`, Uint8Array.of(1));
    await sweepWork(exchange);
    expect(await keysIn(where.objects, 'work/')).toEqual([`work/${ticket.id}/input`]);
    await ticket.release();
    expect(await queue.query('jobsOfTicket', ticket.id)).toEqual([]);
  });
});
