// The process of one training job. It is told the job once, and reports until it ends.
import { runTraining, type Training } from '../../api/admin/training.node.ts';
import { elsewhereFor } from '../../api/workers.node.ts';
import { interrupted, messageOf, UnlitError } from '../../core/errors.ts';
import { defaultJobs } from '../../core/pool.node.ts';
import type { Elsewhere } from '../../signals/crew.node.ts';
import type { Location } from '../../store/options.ts';
import { openQueue } from '../../store/queue/queue.node.ts';
import type { Stage } from '../../store/schema/training.ts';
import { type Store, withStore } from '../../store/store.node.ts';
import { updateJob } from '../../store/training-jobs.node.ts';

export interface Order extends Training {
  id: string;
  location: Location;
  /** How far the server's clock is from the machine's. */
  skew: number;
  /** With this, the fits go to the workers. */
  ticket: string | undefined;
}

export type Failure = Pick<UnlitError, 'problem' | 'remedy'>;
export type Report = { stage: Stage } | { progress: number } | { note: string } | { failure: Failure };

const PROCESS_BYTES = 1e9;

function send(report: Report): Promise<unknown> {
  return new Promise((resolve) => process.send?.(report, undefined, undefined, resolve));
}

async function work({ id, location, skew, ticket, ...training }: Order, signal: AbortSignal): Promise<void> {
  const now = (): number => Date.now() + skew;
  // One core is left to the server.
  const options = { ...training.options, jobs: Math.max(1, defaultJobs(PROCESS_BYTES) - 1) };
  let percent = 0;
  // Its connections end with this process.
  const elsewhereFrom = async ({ blobs, location }: Store): Promise<Elsewhere | undefined> =>
    ticket === undefined
      ? undefined
      : elsewhereFor({ blobs, queue: await openQueue(location.database, 'client') }, ticket);
  await withStore(location, async (store) =>
    runTraining(
      store,
      { ...training, options },
      {
        now,
        signal,
        elsewhere: await elsewhereFrom(store),
        onStage: (stage) => void send({ stage }),
        onNote: (note) => void send({ note }),
        onProgress(progress) {
          if (percent !== Math.floor(100 * progress)) void send({ progress });
          percent = Math.floor(100 * progress);
        },
        async onRegister(db, version) {
          if (!(await updateJob(db, id, { state: 'done', ended: now(), version }))) throw interrupted();
        },
      },
    ),
  );
}

function failureFrom(error: unknown): Failure {
  if (!(error instanceof UnlitError))
    return {
      problem: `Training broke down (${messageOf(error)}).`,
      remedy: 'Try again, and report it if it recurs.',
    };
  // A signal's own remedy is to edit files, which staff cannot do to a server's data.
  const remedy =
    error.code === 'not-enough-data'
      ? 'Train again once the study has more data, or with other settings.'
      : error.remedy;
  return { problem: error.problem, remedy };
}

process.once('message', async (order: Order) => {
  // If the server is killed, this stops the pool and removes the copy.
  const controller = new AbortController();
  process.once('disconnect', () => controller.abort());
  await work(order, controller.signal).catch((error: unknown) => send({ failure: failureFrom(error) }));
  process.exit();
});
