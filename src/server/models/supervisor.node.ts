// Brings what runs into line with the queue. The database says what should; this chore makes it so.
import { erasedIn, sweepWork } from '../../api/admin/training-copy.node.ts';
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
  let running: Running | undefined;

  async function start(job: JobRow): Promise<void> {
    const { id, study, kind, actor } = job;
    const erased = await erasedIn(db, study);
    if (!(await updateJob(db, id, { state: 'running', started: now(), stage: null, progress: 0 }))) return;
    const order = { id, study, kind, actor, options: JSON.parse(job.options), folder: id };
    const child = startJobProcess(
      { ...order, location: store.location, skew: now() - Date.now() },
      JSON.parse(job.notes),
      () => wake(TRAINING),
    );
    running = { job, child, erased, timer: setInterval(() => wake(TRAINING), SECOND / 2) };
    log('training', { kind });
  }

  async function stop({ job, child, timer }: Running, changes: Partial<JobRow>): Promise<void> {
    clearInterval(timer);
    await child.kill();
    running = undefined;
    await sweepWork(store);
    await updateJob(db, job.id, changes);
  }

  async function follow(own: Running): Promise<void> {
    const { job, child } = own;
    const status = { ...child.status, notes: JSON.stringify(child.status.notes) };
    const isWanted = (await unfinishedJobs(db)).some(({ id }) => id === job.id);
    if (!isWanted) await stop(own, status);
    // The copy holds their data, and the model would learn from it.
    else if ((await erasedIn(db, job.study)) > own.erased)
      await stop(own, { state: 'queued', notes: JSON.stringify([RESTARTED]) });
    else if (child.ending) await stop(own, { ...status, ...child.ending, state: 'failed', ended: now() });
    else if (own.saved !== JSON.stringify(status)) {
      own.saved = JSON.stringify(status);
      await updateJob(db, job.id, status);
    }
  }

  return {
    name: TRAINING,
    async run() {
      if (running) await follow(running);
      if (running) return;
      await sweepWork(store);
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
