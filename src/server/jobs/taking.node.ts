import { messageOf } from '../../core/errors.ts';
import { VERSION } from '../../core/version.node.ts';
import type { Held, Queue } from '../../store/queue/queue.node.ts';
import { type Handed, patiently } from '../../store/queue/tickets.node.ts';
import type { Services } from '../route.ts';
import type { Task } from './task.ts';

export interface Taker {
  queue: string;
  /** Takes jobs while it has a free slot. */
  fill(): Promise<void>;
  /** Gives back those in hand. */
  stop(): Promise<void>;
}

export function takerOf(task: Task, queue: Queue, log: Services['log'], isOnDuty: () => boolean): Taker {
  const running = new Map<Promise<void>, AbortController>();
  let [isStopped, filling] = [false, Promise.resolve()];

  async function run(job: Held<Handed>, signal: AbortSignal): Promise<void> {
    const { version } = job.data;
    try {
      const output: { problem?: string } =
        version === VERSION
          ? await task.run(job, signal)
          : { problem: `it has Unlit ${VERSION}, and this came from ${version}` };
      await patiently(() => job.complete(output), signal);
      log('job', { job: task.queue, attempt: job.attempt, outcome: output.problem ? 'failed' : 'done' });
    } catch (error) {
      if (!signal.aborted) log('error', { job: task.queue, error: messageOf(error) });
      // If this cannot be said, the job lapses to the same end.
      await job.fail(messageOf(error)).catch(() => undefined);
    }
  }

  async function takeAll(): Promise<void> {
    while (!isStopped && isOnDuty() && running.size < task.slots) {
      const job = await queue.take<Handed>(task.queue);
      if (!job) return;
      const stopping = new AbortController();
      job.lost.addEventListener('abort', () => stopping.abort());
      const done: Promise<void> = run(job, stopping.signal).then(() => {
        running.delete(done);
        void fill();
      });
      running.set(done, stopping);
    }
  }

  const fill = (): Promise<void> => {
    filling = filling.then(takeAll);
    return filling;
  };
  return {
    queue: task.queue,
    fill,
    async stop() {
      isStopped = true;
      await filling;
      for (const stopping of running.values()) stopping.abort();
      await Promise.all(running.keys());
      await task.close?.();
    },
  };
}
