import { z } from 'zod';
import { SECOND } from '../../core/time.ts';
import { isPostgres } from '../../store/dialects.ts';
import { DEFAULT_LEASE, openQueue, type Queue } from '../../store/queue/queue.node.ts';
import type { Store } from '../../store/store.node.ts';
import { type Chores, startChores } from '../chores.node.ts';
import { FEATURES } from '../features.node.ts';
import type { Meter } from '../metrics/meter.ts';
import type { Chore, Services } from '../route.ts';
import type { Member } from './sharing.node.ts';

/** Seconds for which a process may be silent before its work goes to another. */
export const leaseOption = z
  .int()
  .min(2)
  .max(3600)
  .default(DEFAULT_LEASE / SECOND);

/** SQLite has none, since one process does it all. */
export async function queueFor(
  store: Store,
  role: Member['role'],
  lease: number,
): Promise<Queue | undefined> {
  return isPostgres(store.db) ? openQueue(store.location.database, role, lease * SECOND) : undefined;
}

function timed(chore: Chore, meter: Meter): Chore {
  return {
    ...chore,
    run(signal) {
      const started = performance.now();
      return chore.run(signal).finally(() => meter.ran(chore.name, performance.now() - started));
    },
  };
}

/** Gives what starts every feature's chores. */
export async function prepareChores(services: Services, member: Member): Promise<() => Chores> {
  const { queue, log, meter } = services;
  const chores = FEATURES.flatMap((feature) => feature.chores?.(services) ?? []).map((own) =>
    timed(own, meter),
  );
  if (!queue) return () => startChores(chores, log);
  return (await import('./sharing.node.ts')).shareChores(chores, services, queue, member);
}
