// Brings what runs into line with the queue. The database says what should; this chore makes it so.
import { rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { erasedIn } from '../../api/admin/training-copy.node.ts';
import { type Ticket, takeTicket } from '../../store/queue/tickets.node.ts';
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
const TAKEN_UP = 'The process that ran this stopped, so it started again.';
/** A job may be what stops them. */
const MOST_TAKEN_UP = 3;

interface Running {
  job: JobRow;
  child: JobProcess;
  /** How many of the study's people had been erased when it started. */
  erased: number;
  ticket: Ticket | undefined;
  saved?: string;
}

export function supervisor({ store, queue, now, wake, log }: Services): Chore {
  const { db } = store;
  const work = resolve(store.folder, 'training');
  const removeCopies = (): Promise<void> => rm(work, { recursive: true, force: true, maxRetries: 3 });
  let running: Running | undefined;

  async function start(job: JobRow): Promise<void> {
    const { id, study, kind, actor } = job;
    const erased = await erasedIn(db, study);
    if (
      !(await updateJob(db, id, {
        state: 'running',
        started: now(),
        stage: null,
        progress: 0,
        notes: job.notes,
      }))
    )
      return;
    const order = { id, study, kind, actor, options: JSON.parse(job.options), work: resolve(work, id) };
    const ticket =
      queue && (await queue.survey()).hasWorkers
        ? await takeTicket({ queue, blobs: store.blobs })
        : undefined;
    const child = startJobProcess(
      { ...order, ticket: ticket?.id, location: store.location, skew: now() - Date.now() },
      JSON.parse(job.notes),
      () => wake(TRAINING),
    );
    running = { job, child, erased, ticket };
    log('training', { kind });
  }

  async function saveStatus(own: Running): Promise<void> {
    const status = { ...own.child.status, notes: JSON.stringify(own.child.status.notes) };
    if (own.saved === JSON.stringify(status)) return;
    await db.updateTable('training_jobs').set(status).where('id', '=', own.job.id).execute();
    own.saved = JSON.stringify(status);
  }

  async function kill(own: Running): Promise<void> {
    await own.child.kill();
    running = undefined;
    await Promise.all([removeCopies(), own.ticket?.release()]);
  }

  async function stop(own: Running, changes?: Partial<JobRow>): Promise<void> {
    await kill(own);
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
    isBusy: () => running !== undefined,
    async run() {
      if (running) await follow(running);
      if (running) return;
      await removeCopies();
      for (const job of await unfinishedJobs(db)) {
        if (job.state === 'queued') return start(job);
        // Its process is gone. Among several, that is no reason to give it up.
        const notes = (JSON.parse(job.notes) as string[]).filter((note) => note === TAKEN_UP);
        if (queue && notes.length < MOST_TAKEN_UP)
          return start({ ...job, notes: JSON.stringify([...notes, TAKEN_UP]) });
        await updateJob(db, job.id, { ...INTERRUPTED, ended: now() });
      }
    },
    async close() {
      if (running) await (queue ? kill(running) : stop(running, { ...INTERRUPTED, ended: now() }));
    },
  };
}
