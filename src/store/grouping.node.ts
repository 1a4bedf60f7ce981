// SQLite waits for the disk at every commit, and blocks meanwhile. Uploads that come together share one wait.
import { isPostgres } from './dialects.ts';
import { forPeople } from './locking.ts';
import type { Db } from './tables.ts';

interface Job {
  work(db: Db): Promise<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

const MOST_IN_GROUP = 50;
const gathering = new WeakMap<Db, Job[]>();

async function commit(db: Db, jobs: Job[]): Promise<void> {
  try {
    const results: unknown[] = [];
    await db.transaction().execute(async (own) => {
      for (const { work } of jobs) results.push(await work(own));
    });
    for (const [index, { resolve }] of jobs.entries()) resolve(results[index]);
  } catch (error) {
    if (jobs.length === 1) return jobs[0].reject(error);
    // Nothing was kept. One by one, only those at fault fail.
    for (const job of jobs) await commit(db, [job]);
  }
}

function openGroup(db: Db): Job[] {
  const jobs: Job[] = [];
  gathering.set(db, jobs);
  setImmediate(() => {
    if (gathering.get(db) === jobs) gathering.delete(db);
    void commit(db, jobs);
  });
  return jobs;
}

/** As `forPeople`: it returns once the work is committed, and the work may be run again. */
export function forUpload<T>(db: Db, participant: string, work: (db: Db) => Promise<T>): Promise<T> {
  // PostgreSQL groups commits itself.
  if (isPostgres(db)) return forPeople(db, [participant], work);
  const open = gathering.get(db);
  const jobs = open && open.length < MOST_IN_GROUP ? open : openGroup(db);
  return new Promise((resolve, reject) => jobs.push({ work, resolve, reject }));
}
