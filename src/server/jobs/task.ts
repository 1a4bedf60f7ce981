import type { Held } from '../../store/queue/queue.node.ts';
import type { Handed } from '../../store/queue/tickets.node.ts';

/** A kind of work that is handed in by someone who waits for it. */
export interface Task<Data extends Handed = Handed> {
  queue: string;
  /** How many of its jobs one process runs at once. */
  slots: number;
  /** Gives the job's output. A fault that would recur is its `problem`; one that is thrown earns another try. */
  run(job: Held<Data>, signal: AbortSignal): Promise<object>;
  close?(): Promise<void>;
}
