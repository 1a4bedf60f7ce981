// Brings what runs into line with the queue. The database says what should; this chore makes it so.
import { rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { erasedIn } from '../../api/admin/training-copy.node.ts';
import { SECOND } from '../../core/time.ts';
import { type JobRow, unfinishedJobs, updateJob } from '../../store/training-jobs.node.ts';
import type { Chore, Services } from '../route.ts';
import { type JobProcess, startJobProcess } from './job-process.node.ts';

export const TRAINING = 'training';

const INTERRUPTED = {
  state: 'interrupted',
  problem: 'The server stopped before this was done, and nothing was kept.',
  remedy: 'Start it again.',
} as const;
const RESTARTED = 'Someone was erased, so this started again without their data.';

interface Running {
  job: JobRow;
  child: JobProcess;
  /** How many of the study's people had been erased when it started. */
  erased: number;
  timer: NodeJS.Timeout;
  saved?: string;
}

export function supervisor({ store, now, wake, log }: Services): Chore {
  const { db } = store;
  const work = resolve(store.folder, 'training');
  const removeCopies = (): Promise<void> => rm(work, { recursive: true, force: true, maxRetries: 3 });
  let running: Running | undefined;

  async function start(job: JobRow): Promise<void> {
    const { id, study, kind, actor } = job;
    const erased = await erasedIn(db, study);
    if (!(await updateJob(db, id, { state: 'running', started: now(), stage: null, progress: 0 }))) return;
    const order = { id, study, kind, actor, options: JSON.parse(job.options), work: resolve(work, id) };
    const child = startJobProcess(
      { ...order, location: store.location, skew: now() - Date.now() },
      JSON.parse(job.notes),
      () => wake(TRAINING),
    );
    running = { job, child, erased, timer: setInterval(() => wake(TRAINING), SECOND / 2) };
    log('training', { kind });
  }

  async function saveStatus(own: Running): Promise<void> {
    const status = { ...own.child.status, notes: JSON.stringify(own.child.status.notes) };
    if (own.saved === JSON.stringify(status)) return;
    await db.updateTable('training_jobs').set(status).where('id', '=', own.job.id).execute();
    own.saved = JSON.stringify(status);
  }

  async function stop(own: Running, changes?: Partial<JobRow>): Promise<void> {
    clearInterval(own.timer);
    await own.child.kill();
    running = undefined;
    await removeCopies();
    await saveStatus(own);
    if (changes) await updateJob(db, own.job.id, changes);
  }

  async function follow(own: Running): Promise<void> {
    const { job, child } = own;
    if (!(await unfinishedJobs(db)).some(({ id }) => id === job.id)) return stop(own);
    // The copy holds their data, and the model would learn from it.
    if ((await erasedIn(db, job.study)) > own.erased)
      return stop(own, { state: 'queued', notes: JSON.stringify([RESTARTED]) });
    return child.ending ? stop(own, { ...child.ending, state: 'failed', ended: now() }) : saveStatus(own);
  }

  return {
    name: TRAINING,
    async run() {
      if (running) await follow(running);
      if (running) return;
      await removeCopies();
      for (const job of await unfinishedJobs(db)) {
        if (job.state === 'queued') return start(job);
        await updateJob(db, job.id, { ...INTERRUPTED, ended: now() });
      }
    },
    async close() {
      if (running) await stop(running, { ...INTERRUPTED, ended: now() });
    },
  };
}
