import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../core/errors.ts';
import { giveWay } from '../../core/giving-way.node.ts';
import { SECOND } from '../../core/time.ts';
import { alongside, claimPeople } from '../../store/locking.ts';
import { findPerson, type Person } from '../../store/participants.ts';
import { planPrompts, REPLAN_AFTER } from '../../store/planning.node.ts';
import type { Db } from '../../store/tables.ts';
import type { Feature, Services } from '../route.ts';
import { type Claimed, claimDue, sendAll, serviceOf } from './delivery.node.ts';

const PEOPLE_PER_COMMIT = 10;
const SLOW_AFTER = SECOND;

/** Returns how many people it planned for. `db` is a transaction. */
async function planSome(db: Db, now: number): Promise<number> {
  const stale = db
    .selectFrom('participants')
    .select('id')
    .where('planned', '<', now - REPLAN_AFTER);
  const rows = await claimPeople(db, stale, PEOPLE_PER_COMMIT);
  for (const { id } of rows) await planPrompts(db, (await findPerson(db, id)) as Person, now);
  return rows.length;
}

async function planAll({ store, now }: Services): Promise<void> {
  while ((await alongside(store.db, (db) => planSome(db, now()))) > 0) await giveWay();
}

/** While a push service is slow to answer, the rest of its people wait and everyone else's pushes go on. */
async function pushDue(services: Services, signal: AbortSignal): Promise<void> {
  const sending = new Map<Promise<unknown>, string>();
  const start = (service: string, owed: Claimed[]): Promise<unknown> => {
    const batch: Promise<unknown> = sendAll(services, owed)
      .catch((error) => services.log('error', { job: 'prompts', error: messageOf(error) }))
      .then(() => sending.delete(batch));
    sending.set(batch, service);
    return batch;
  };
  const briefly = (work: Promise<unknown>): Promise<unknown> =>
    Promise.race([work, sleep(SLOW_AFTER, undefined, { ref: false })]);
  try {
    // A shutdown lets the round finish, unless that means waiting on a slow service again and again.
    while (!signal.aborted || sending.size === 0) {
      const slow = [...sending.values()];
      const due = await claimDue(services, slow);
      if (due.length > 0) {
        const owed = due.filter(({ isOwed }) => isOwed);
        const names = owed.map(serviceOf);
        const batches = [...new Set(names)].map((name) =>
          start(
            name,
            owed.filter((_, index) => names[index] === name),
          ),
        );
        await briefly(Promise.all(batches));
        await giveWay();
      } else if (slow.length === 0) return;
      else if (sending.size === slow.length) {
        await briefly(Promise.race(sending.keys()));
        await planAll(services);
      }
    }
  } finally {
    await Promise.all(sending.keys());
  }
}

async function runRound(services: Services, signal: AbortSignal): Promise<void> {
  await planAll(services);
  await pushDue(services, signal);
}

export const prompts: Feature = {
  chores: (services) => [{ name: 'prompts', runs: 'together', run: (signal) => runRound(services, signal) }],
};
