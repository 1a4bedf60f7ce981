import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { folderWith, ROOT } from '../../e2e/support/files.ts';
import { Pool } from './pool.node.ts';

function openPool(jobs, signal) {
  const folder = folderWith({
    'worker.mjs': `import { serveTasks } from '${pathToFileURL(join(ROOT, 'dist/core/pool.node.js'))}';
      serveTasks(async (task, shared, onProgress) => {
        onProgress(0.5);
        if (task === 'crash') process.kill(process.pid, 'SIGKILL');
        if (task === 'throw') throw new Error('bad task');
        if (task === 'hang') await new Promise(() => {});
        return task * shared[0][1];
      });`,
  });
  const pool = new Pool(join(folder, 'worker.mjs'), signal);
  pool.open(jobs, [Float32Array.of(0, 10)]);
  return pool;
}

test('runs the costliest task first, with the shared data', async () => {
  const pool = openPool(1);
  const started = [];
  expect(await Promise.all([1, 3, 2].map((n) => pool.run(n, n, () => started.push(n))))).toEqual([
    10, 30, 20,
  ]);
  expect(started).toEqual([3, 2, 1]);
  pool.close();
});

test.each([
  ['crash', /worker process stopped \(SIGKILL\)/],
  ['throw', /bad task/],
])('a %s fails every task instead of hanging', async (task, message) => {
  const pool = openPool(2);
  await Promise.all(['hang', task].map((own) => expect(pool.run(own, 1, () => {})).rejects.toThrow(message)));
});

test('stops on abort', async () => {
  const controller = new AbortController();
  const running = openPool(1, controller.signal).run('hang', 1, () => controller.abort());
  await expect(running).rejects.toMatchObject({ code: 'interrupted' });
});
