import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { simulate } from '../src/api/simulate.node.ts';
import { loadSimulatedForum, serve, trainModel } from '../src/server/index.node.ts';
import { contentsOf, folderWith, read } from './support/files.ts';
import { livedTrial, startTrial } from './support/register.ts';
import { inDatabase } from './support/server.ts';

const PATIENCE = { timeout: 120_000, interval: 20 };

describe('training on a server', () => {
  let server, data, people, token;
  const call = (route, body) => server.call(route.replace(' ', ' /api/studies/trial'), token, body);
  const jobs = async () => (await call('GET /training')).body;
  const reaches = (wanted) => vi.waitFor(async () => expect(await jobs()).toMatchObject(wanted), PATIENCE);
  const latestIs = (wanted) =>
    vi.waitFor(async () => expect((await jobs())[0]).toMatchObject(wanted), PATIENCE);
  const copies = (within = 'training') =>
    existsSync(join(data, within)) ? readdirSync(join(data, within)) : [];
  const erase = ({ id }) => call(`DELETE /participants/${id}`);
  /** Holds the running job still once it has its copy, and gives its processes. */
  const pauseJob = () =>
    vi.waitFor(() => {
      expect(existsSync(join(data, 'training', copies()[0], 'study'))).toBe(true);
      const [job] = processes().filter(({ parent, pid, group }) => parent === process.pid && pid === group);
      process.kill(-job.group, 'SIGSTOP');
      return job;
    }, PATIENCE);
  const processes = () =>
    spawnSync('ps', ['-Ao', 'pid=,ppid=,pgid=,nice='], { encoding: 'utf8' })
      .stdout.trim()
      .split('\n')
      .map((line) => line.trim().split(/\s+/).map(Number))
      .map(([pid, parent, group, nice]) => ({ pid, parent, group, nice }));
  beforeAll(async () => {
    server = await startTrial();
    [data, people, token] = [server.data, await livedTrial(server, 9), await server.staff('Root', 'admin')];
  });
  afterAll(() => server.close());

  test('the copy is private and blinded, and an erasure meanwhile flags the model', async () => {
    await inDatabase(server, (db) =>
      db
        .updateTable('decisions')
        .set({ reason: 'control_arm' })
        .where('participant', '=', people[2].id)
        .execute(),
    );
    let copy, erasure;
    const model = await trainModel('risk', {
      data,
      folds: 2,
      onProgress() {
        const folder = join(data, 'scratch', copies('scratch')[0]);
        copy ??= { mode: statSync(folder).mode & 0o777, files: contentsOf(join(folder, 'study')) };
        erasure ??= erase(people[0]);
      },
    });
    expect([copy.mode, (await erasure).status]).toEqual([0o700, 204]);
    expect(copy.files['decisions.csv']).toMatch(/^participant,time,reason\n(.+Z,\n){324}$/);
    expect(model).toMatchObject({ version: 1, active: false, erasedSince: 1, evaluation: { people: 9 } });
    const folder = join(data, 'models', model.id);
    const kept = ['model.json', 'evaluation/metrics.json', 'evaluation/report.html'];
    expect(readdirSync(folder, { recursive: true }).sort()).toEqual([...kept, 'evaluation'].sort());
    const text = kept.map((name) => read(folder, name)).join();
    expect([people.filter(({ id }) => text.includes(id)), copies('scratch')]).toEqual([[], []]);
  });

  test('jobs wait their turn; cancelling ends the processes and the copy; a failure says what to do', async () => {
    const { id } = (await call('POST /training', { kind: 'risk' })).body;
    const { group, nice } = await pauseJob();
    expect(nice).toBe(19);
    expect((await call('POST /training', { kind: 'risk' })).body.message).toContain('already being trained');
    expect((await call('POST /training', { kind: 'sensors', model: 'oak' })).status).toBe(400);
    expect((await call('POST /training', { kind: 'photos', backbone: '/etc' })).status).toBe(400);
    await call('POST /training', { kind: 'posts' });
    await reaches([{ state: 'queued', ahead: 1 }, { state: 'running' }]);

    await call(`POST /training/${id}/cancel`);
    await reaches([
      {
        state: 'failed',
        problem: 'The study has no forum posts yet.',
        remedy: expect.stringContaining('more data'),
      },
      { state: 'cancelled' },
    ]);
    expect([processes().filter((own) => own.group === group), copies()]).toEqual([[], []]);
    expect(JSON.stringify(await jobs())).not.toContain(data);
    expect((await call(`POST /training/${id}/cancel`)).status).toBe(409);
  });

  test('an erasure during a job starts it again without that person', async () => {
    await call('POST /training', { kind: 'risk', folds: 2 });
    await pauseJob();
    await erase(people[1]);
    await latestIs({
      state: 'done',
      version: 2,
      notes: expect.arrayContaining([expect.stringContaining('erased')]),
    });
    expect((await call('GET /models')).body).toMatchObject([
      { version: 2, maker: 'Root', erasedSince: 0, evaluation: { people: 7 } },
      { version: 1, erasedSince: 2 },
    ]);
  });

  test('a posts model learns from the forum’s labelled posts', async () => {
    const forum = folderWith();
    await simulate({ out: forum, people: 1, baselineDays: 1, afterDays: 0, photoDays: 0, members: 25 });
    await loadSimulatedForum(forum, { data, coded: 0 });
    const { kind, evaluation } = await trainModel('posts', { data, folds: 2, jobs: 1 });
    expect([kind, evaluation.auc > 0.7]).toEqual(['posts', true]);
  });

  test('a job that the server’s stop or crash cut short is marked so, and leaves no copy', async () => {
    await call('POST /training', { kind: 'risk' });
    await pauseJob();
    await server.close();
    const latest = () =>
      inDatabase(server, (db) =>
        db.selectFrom('training_jobs').selectAll().orderBy('place', 'desc').executeTakeFirst(),
      );
    const { id, state } = await latest();
    expect([state, copies()]).toEqual(['interrupted', []]);

    await inDatabase(server, (db) =>
      db.updateTable('training_jobs').set({ state: 'running' }).where('id', '=', id).execute(),
    );
    mkdirSync(join(data, 'training', id, 'study'), { recursive: true });
    const again = await serve({ data, port: 0, onLog() {} });
    await again.tick().finally(again.close);
    expect([(await latest()).state, copies()]).toEqual(['interrupted', []]);
  });
});
