import { fork } from 'node:child_process';
import { createRequire } from 'node:module';
import { constants, setPriority } from 'node:os';
import type { Stage } from '../../store/schema/training.ts';
import type { Failure, Order, Report } from './worker.node.ts';

export interface JobProcess {
  /** What it has reported so far. */
  status: { stage: Stage | null; progress: number; notes: string[] };
  /** Set once it has exited: why it made no model, if it made none. */
  ending: Failure | undefined;
  /** Ends it and every process that it started. */
  kill(): Promise<void>;
}

const MOST_NOTES = 50;

/** Runs a job at the lowest priority, in a process group of its own. */
export function startJobProcess(order: Order, notes: string[], onExit: () => void): JobProcess {
  const child = fork(createRequire(import.meta.url).resolve('#training-worker'), {
    detached: true,
    execArgv: [],
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  let failure: Failure | undefined;
  const exited = new Promise<void>((resolve) => {
    const end = (cause: unknown): void => {
      own.ending ??= failure ?? {
        problem: `The training process stopped (${cause}).`,
        remedy:
          'If memory ran out, choose a smaller model, or train on another machine and register the result.',
      };
      resolve();
      onExit();
    };
    child.on('error', ({ message }) => end(message));
    child.on('close', (code, signal) => end(signal ?? `exit code ${code}`));
  });
  const own: JobProcess = {
    status: { stage: null, progress: 0, notes },
    ending: undefined,
    async kill() {
      try {
        process.kill(-Number(child.pid), 'SIGKILL');
      } catch {
        // The group has ended, or this is Windows, where a pool's processes end with their parent.
        child.kill('SIGKILL');
      }
      await exited;
    },
  };
  child.on('message', (report: Report) => {
    if ('failure' in report) failure = report.failure;
    else if ('note' in report) own.status.notes = [...own.status.notes, report.note].slice(0, MOST_NOTES);
    else Object.assign(own.status, { progress: 0 }, report);
  });
  child.once('spawn', () => {
    setPriority(Number(child.pid), constants.priority.PRIORITY_LOW);
    child.send(order);
  });
  return own;
}
