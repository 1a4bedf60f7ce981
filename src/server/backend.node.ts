// What a server and a worker both run on.
import type { z } from 'zod';
import { lockForServing } from '../store/backup/serving.node.ts';
import { storeOptions } from '../store/options.ts';
import type { Queue } from '../store/queue/queue.node.ts';
import { openStore } from '../store/store.node.ts';
import type { Db } from '../store/tables.ts';
import type { Chores } from './chores.node.ts';
import { leaseOption, prepareChores, queueFor } from './jobs/index.node.ts';
import type { Member } from './jobs/sharing.node.ts';
import { type Logging, logFor } from './log.node.ts';
import { type Metrics, metricsOptions, openMetrics } from './metrics/index.node.ts';
import type { Pusher } from './prompts/push.node.ts';
import type { Services } from './route.ts';

export const backendOptions = storeOptions.extend({ lease: leaseOption, ...metricsOptions });

interface Backend {
  services: Services;
  metricsUrl: string | undefined;
  startChores(): Chores;
  /** Once the chores have stopped. */
  disconnect(): Promise<unknown>;
}

/** If any step fails, all that was opened is closed again. */
export async function openBackend(
  {
    now,
    onLog,
    lease,
    metricsPort,
    metricsHost,
    ...where
  }: z.output<typeof backendOptions> & Logging & Pick<Services, 'now'>,
  member: Member,
  pusherFor: (db: Db) => Promise<Pusher>,
): Promise<Backend> {
  const store = await openStore(where, { create: true });
  let unlock: (() => void) | undefined;
  let metrics: Metrics | undefined;
  let queue: Queue | undefined;
  let chores: Chores | undefined;
  const disconnect = (): Promise<unknown> =>
    Promise.all([metrics?.close?.(), queue?.close(), store.db.destroy()]).finally(unlock);
  try {
    if (member.role === 'server') unlock = await lockForServing(store);
    metrics = await openMetrics(store.db, now, metricsPort, metricsHost);
    queue = await queueFor(store, member.role, lease);
    const { meter } = metrics;
    const services: Services = {
      store,
      queue,
      now,
      meter,
      log: logFor(now, meter, onLog),
      pusher: await pusherFor(store.db),
      wake: (name) => chores?.wake(name),
    };
    const start = await prepareChores(services, member);
    return { services, metricsUrl: metrics.url, startChores: () => (chores = start()), disconnect };
  } catch (error) {
    await disconnect();
    throw error;
  }
}
