import { work } from '../../src/server/index.node.ts';
import { bucketBlobs } from '../../src/store/bucket.node.ts';
import { atFileEnd, folderWith } from './files.ts';

export const PATIENCE = { timeout: 240_000, interval: 50 };

/** A worker in this process, with a folder of its own as on another machine. */
export async function startWorker({ database, objects }, options = {}) {
  const [data, logs] = [folderWith(), []];
  const { close } = await work({
    data,
    database,
    objects,
    jobs: 2,
    onLog: (entry) => logs.push(entry),
    ...options,
  });
  atFileEnd(close);
  const did = (job) => logs.filter((entry) => entry.event === 'job' && entry.job === job).length;
  return { data, logs, did, close };
}

export async function keysIn(objects, prefix) {
  const keys = [];
  for await (const { key } of bucketBlobs(objects).list(prefix)) keys.push(key);
  return keys;
}
