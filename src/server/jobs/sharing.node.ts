// With PostgreSQL, processes share the chores and tasks. Servers do them only while no worker is connected.
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../core/errors.ts';
import { SECOND } from '../../core/time.ts';
import type { Queue } from '../../store/queue/queue.node.ts';
import { TICKETS } from '../../store/queue/statements.ts';
import { sweepWork } from '../../store/queue/tickets.node.ts';
import { type Chores, startChores } from '../chores.node.ts';
import { exporting } from '../monitoring/export/handing.node.ts';
import type { Chore, Services } from '../route.ts';
import { fitting } from './fitting.node.ts';
import { takerOf } from './taking.node.ts';
import type { Task } from './task.ts';
import { inTurn, policyOf, queueOf } from './turns.node.ts';

const POLL = SECOND / 2;
const CHECKS_A_LEASE = 6;
const LEAST_BETWEEN_SWEEPS = 10 * SECOND;

export interface Member {
  role: 'server' | 'worker';
  /** How many fits it runs at once. */
  jobs: number;
}

function sweeping({ store: { blobs } }: Services, queue: Queue): Chore {
  let last = -Infinity;
  return {
    name: 'sweeping',
    async run() {
      // In real time, so that a simulation's quick ticks do not each list the bucket.
      if (performance.now() - last < LEAST_BETWEEN_SWEEPS) return;
      last = performance.now();
      await sweepWork({ queue, blobs });
    },
  };
}

async function defineQueues(
  { store }: Services,
  queue: Queue,
  chores: Chore[],
  tasks: Task[],
): Promise<void> {
  const wanted = [
    ...chores.map((chore) => [queueOf(chore), policyOf(chore)] as const),
    ...[TICKETS, ...tasks.map((task) => task.queue)].map((name) => [name, 'standard'] as const),
  ];
  for (const [name, policy] of wanted)
    if (!(await queue.isDefined(name)))
      // Two processes that make queues at once deadlock, and such a transaction runs alone.
      await store.db.transaction().execute(() => queue.define(name, policy));
}

/** Gives what starts them. */
export async function shareChores(
  all: Chore[],
  services: Services,
  queue: Queue,
  { role, jobs }: Member,
): Promise<() => Chores> {
  const { store, log } = services;
  const chores = [...all, sweeping(services, queue)];
  const tasks: Task[] = [fitting(store, jobs), exporting(store)];
  await defineQueues(services, queue, chores, tasks);
  let isOnDuty = role === 'worker' || !(await queue.survey()).hasWorkers;

  return () => {
    const local = startChores(
      chores.map((chore) => inTurn(chore, queue)),
      log,
      () => isOnDuty,
    );
    const takers = tasks.map((task) => takerOf(task, queue, log, () => isOnDuty));
    const stopping = new AbortController();
    let [maintained, isAway] = [-Infinity, false];

    async function look(): Promise<void> {
      const { ready, hasWorkers, isSettled } = await queue.survey();
      if (role === 'server' && isOnDuty === hasWorkers && (hasWorkers || isSettled)) {
        isOnDuty = !hasWorkers;
        log('workers', { connected: hasWorkers });
      }
      if (isSettled && performance.now() - maintained > queue.lease / CHECKS_A_LEASE) {
        maintained = performance.now();
        await queue.maintain();
      }
      if (!isOnDuty) return;
      for (const chore of chores) if (ready.includes(queueOf(chore))) local.wake(chore.name);
      for (const taker of takers) if (ready.includes(taker.queue)) await taker.fill();
    }

    async function watch(): Promise<void> {
      while (!stopping.signal.aborted) {
        try {
          await look();
          isAway = false;
        } catch (error) {
          if (!isAway) log('error', { job: 'queue', error: messageOf(error) });
          isAway = true;
        }
        await sleep(POLL, undefined, stopping).catch(() => undefined);
      }
    }

    const watching = watch();
    /** A burst of requests sends one job. If it is lost, the chore's timer comes round. */
    const calling = new Set<string>();
    return {
      ...local,
      wake(name) {
        if (isOnDuty) return local.wake(name);
        if (calling.has(name)) return;
        calling.add(name);
        void queue
          .send(queueOf({ name }))
          .catch(() => undefined)
          .then(() => calling.delete(name));
      },
      async stop() {
        stopping.abort();
        await watching;
        await Promise.all([local.stop(), ...takers.map((taker) => taker.stop())]);
      },
    };
  };
}
