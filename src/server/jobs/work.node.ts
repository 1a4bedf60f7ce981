import { z } from 'zod';
import { UnlitError } from '../../core/errors.ts';
import { parseOptions } from '../../core/options.ts';
import { defaultJobs } from '../../core/pool.node.ts';
import { locate, SQLITE } from '../../store/location.node.ts';
import { storeOptions } from '../../store/options.ts';
import type { Queue } from '../../store/queue/queue.node.ts';
import { openStore } from '../../store/store.node.ts';
import { type Logging, logFor } from '../log.node.ts';
import { type Metrics, metricsOptions, openMetrics } from '../metrics/index.node.ts';
import type { Services } from '../route.ts';
import { leaseOption, prepareChores, queueFor } from './index.node.ts';
import { followingPusher } from './push-settings.node.ts';

const FIT_BYTES = 1e9;

const workOptions = storeOptions.extend({
  /** How many fits it runs at once. By default one a core, as memory allows. */
  jobs: z.int().min(1).max(256).optional(),
  lease: leaseOption,
  ...metricsOptions,
});

export type WorkOptions = z.input<typeof workOptions> & Logging;

export interface Worker {
  jobs: number;
  /** With `metricsPort`. */
  metricsUrl?: string;
  /** Gives back the work in hand, then closes the database. */
  close(): Promise<void>;
}

/** Runs a worker: it does all of a server's work that no request waits for. */
export async function work({ now = Date.now, onLog, ...options }: WorkOptions = {}): Promise<Worker> {
  const {
    jobs = defaultJobs(FIT_BYTES),
    lease,
    metricsPort,
    metricsHost,
    ...where
  } = parseOptions(workOptions, options);
  if (locate(where).database === SQLITE)
    throw new UnlitError(
      'usage',
      'A worker needs PostgreSQL. On SQLite, `unlit serve` does all the work itself.',
      'Give --database and --objects, or set UNLIT_DATABASE and UNLIT_OBJECTS.',
    );
  const store = await openStore(where, { create: true });
  let metrics: Metrics | undefined;
  let queue: Queue | undefined;
  const disconnect = (): Promise<unknown> =>
    Promise.all([metrics?.close?.(), queue?.close(), store.db.destroy()]);
  try {
    metrics = await openMetrics(store.db, now, metricsPort, metricsHost);
    const { meter } = metrics;
    const log = logFor(now, meter, onLog);
    const pusher = await followingPusher(store.db);
    queue = await queueFor(store, 'worker', lease);
    const services: Services = { store, queue, now, log, meter, pusher, wake: (name) => chores.wake(name) };
    const chores = (await prepareChores(services, { role: 'worker', jobs }))();
    log('started', { jobs });
    let closing: Promise<void> | undefined;
    const shutDown = async (): Promise<void> => {
      await chores.stop();
      await disconnect();
      log('stopped');
    };
    return { jobs, metricsUrl: metrics.url, close: () => (closing ??= shutDown()) };
  } catch (error) {
    await disconnect();
    throw error;
  }
}
