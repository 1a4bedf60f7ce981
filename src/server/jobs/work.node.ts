import { z } from 'zod';
import { UnlitError } from '../../core/errors.ts';
import { parseOptions } from '../../core/options.ts';
import { defaultJobs } from '../../core/pool.node.ts';
import { locate, SQLITE } from '../../store/location.node.ts';
import { backendOptions, openBackend } from '../backend.node.ts';
import type { Logging } from '../log.node.ts';
import { followingPusher } from './push-settings.node.ts';

const FIT_BYTES = 1e9;

const workOptions = backendOptions.extend({
  /** How many fits it runs at once. By default one a core, as memory allows. */
  jobs: z.int().min(1).max(256).optional(),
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
  const { jobs = defaultJobs(FIT_BYTES), ...rest } = parseOptions(workOptions, options);
  if (locate(rest).database === SQLITE)
    throw new UnlitError(
      'usage',
      'A worker needs PostgreSQL. On SQLite, `unlit serve` does all the work itself.',
      'Give --database and --objects, or set UNLIT_DATABASE and UNLIT_OBJECTS.',
    );
  const { services, metricsUrl, startChores, disconnect } = await openBackend(
    { ...rest, now, onLog },
    { role: 'worker', jobs },
    (db) => followingPusher(db, now),
  );
  const chores = startChores();
  services.log('started', { jobs });
  let closing: Promise<void> | undefined;
  const shutDown = async (): Promise<void> => {
    await chores.stop();
    await disconnect();
    services.log('stopped');
  };
  return { jobs, metricsUrl, close: () => (closing ??= shutDown()) };
}
