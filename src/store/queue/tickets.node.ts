// Work that is handed to workers has a ticket: a job that whoever wants the result holds. The work's own jobs, and
// its files in the object store, last only as long as that.
import { setTimeout as sleep } from 'node:timers/promises';
import type PgBoss from 'pg-boss';
import { UnlitError } from '../../core/errors.ts';
import { MINUTE, SECOND } from '../../core/time.ts';
import { VERSION } from '../../core/version.node.ts';
import type { Blobs } from '../blobs.node.ts';
import type { Queue } from './queue.node.ts';
import { TICKETS } from './statements.ts';

const WORK = 'work/';
/** Its holder may be busy reading or summing up for a while. */
const TICKET_LEASE = 2 * MINUTE;
const PATIENCE = 2 * MINUTE;
const RETRIES = 9;

export interface Exchange {
  queue: Queue;
  blobs: Blobs;
}

export interface Ticket {
  id: string;
  /** Withdraws its jobs and removes its files. What fails here is left to `sweepWork`. */
  release(): Promise<void>;
}

/** What the data of each handed job holds. */
export interface Handed {
  ticket: string;
  version: string;
}

export interface JobState {
  id: string;
  state: PgBoss.JobWithMetadata['state'];
  attempt: number;
  /** `problem` is the work's own, and would recur. `cause` is why the last try broke off. */
  output: { progress?: number; problem?: string; cause?: string; parts?: number } | null;
}

export function filesOf(ticket: string): string {
  return `${WORK}${ticket}/`;
}

export async function takeTicket({ queue, blobs }: Exchange): Promise<Ticket> {
  await queue.send(TICKETS);
  // Blank tickets are all alike, so it does not matter whose this is.
  const held = await queue.take(TICKETS, TICKET_LEASE);
  if (!held) return takeTicket({ queue, blobs });
  const release = async (): Promise<void> => {
    await held.drop();
    await queue.query('dropUnwanted');
    await blobs.remove(filesOf(held.id));
  };
  return { id: held.id, release: () => release().catch(() => undefined) };
}

/** Removes what was left by holders that were killed. */
export async function sweepWork({ queue, blobs }: Exchange): Promise<void> {
  await queue.query('dropUnwanted');
  const found = new Set<string>();
  for await (const { key } of blobs.list(WORK)) found.add(key.split('/')[1]);
  for (const { id } of await queue.query<{ id: string }>('liveTickets')) found.delete(id);
  for (const ticket of found) await blobs.remove(filesOf(ticket));
}

/** Outlasts a restart of the database or the object store. `attempt` must be safe to repeat. */
export async function patiently<T>(attempt: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  for (const deadline = performance.now() + PATIENCE; ; await sleep(SECOND)) {
    try {
      return await attempt();
    } catch (error) {
      if (signal?.aborted || performance.now() > deadline) throw error;
    }
  }
}

/** Sending one id again adds nothing. */
export function handIn(
  queue: Queue,
  name: string,
  data: { ticket: string },
  options: { id: string; priority?: number },
): Promise<void> {
  return queue.send(name, { ...data, version: VERSION }, { ...options, retryLimit: RETRIES, retryDelay: 1 });
}

/** Throws unless the job is done or still may be. */
export function checkJob(job: JobState | undefined): asserts job is JobState {
  if (!job)
    throw new UnlitError(
      'failed',
      'The workers gave this up, as this machine was silent too long.',
      'Try again.',
    );
  if (job.state === 'failed')
    throw new UnlitError(
      'failed',
      `Workers tried this ${RETRIES + 1} times (${job.output?.cause ?? 'the last one fell silent'}).`,
      'Check their logs and their memory.',
    );
  if (job.output?.problem !== undefined)
    throw new UnlitError('failed', `A worker could not do this (${job.output.problem}).`, 'Check its log.');
}
