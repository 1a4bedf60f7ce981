import { setImmediate } from 'node:timers/promises';
import { MINUTE } from '../../core/time.ts';
import { scrub } from '../../store/leaving.node.ts';
import { findPerson } from '../../store/participants.ts';
import { planPrompts, REPLAN_AFTER } from '../../store/prompts.ts';
import type { Delivery } from '../../store/tables.ts';
import type { Feature, Services } from '../route.ts';

const PEOPLE_PER_COMMIT = 20;
const PUSHES_AT_ONCE = 100;
const RETRY_AFTER = 2 * MINUTE;

async function planAll({ store, now }: Services): Promise<void> {
  const stale = await store.db
    .selectFrom('participants')
    .select('id')
    .where('planned', '<', now() - REPLAN_AFTER)
    .execute();
  for (let start = 0; start < stale.length; start += PEOPLE_PER_COMMIT) {
    await store.db.transaction().execute(async (db) => {
      for (const { id } of stale.slice(start, start + PEOPLE_PER_COMMIT)) {
        const person = await findPerson(db, id);
        if (person) await planPrompts(db, person, now());
      }
    });
    await setImmediate();
  }
}

/** Marks a batch of due prompts before any is sent, so that a crash can lose a push but never double one. */
function claimDue({ store, now }: Services) {
  return store.db.transaction().execute(async (db) => {
    const due = await db
      .selectFrom('prompts')
      .innerJoin('participants', 'participants.id', 'participant')
      .select(['participant', 'prompts.id', 'expires', 'answer', 'push', 'delivery', 'postponed'])
      .where('push_after', '<=', now())
      .limit(PUSHES_AT_ONCE)
      .execute();
    const claimed = due.map((own) => ({
      ...own,
      isOwed: own.push !== null && !own.answer && own.expires > now(),
    }));
    for (const { participant, id, isOwed, ...own } of claimed) {
      const unsent: Delivery = own.delivery ?? (own.answer || own.expires > now() ? 'in-app' : 'missed');
      const delivery = isOwed && own.postponed === null ? 'unknown' : unsent;
      await db
        .updateTable('prompts')
        .set({ delivery, push_after: null })
        .where('participant', '=', participant)
        .where('id', '=', id)
        .execute();
    }
    return claimed;
  });
}

export async function pushDue(services: Services): Promise<void> {
  const { store, pusher, now, log } = services;
  for (let due = await claimDue(services); due.length > 0; due = await claimDue(services)) {
    const pushed = await Promise.all(
      due
        .filter(({ isOwed }) => isOwed)
        .map(async (own) => ({
          ...own,
          outcome: await pusher.send(JSON.parse(own.push as string), { prompt: own.id }, own.expires - now()),
        })),
    );
    await store.db.transaction().execute(async (db) => {
      for (const { participant, id, push, outcome } of pushed) {
        const update = db.updateTable('prompts').where('participant', '=', participant).where('id', '=', id);
        const delivery = outcome === 'gone' ? 'in-app' : outcome === 'busy' ? 'refused' : outcome;
        await update.set({ delivery }).where('delivery', '=', 'unknown').execute();
        if (outcome === 'busy')
          await update
            .set({ push_after: now() + RETRY_AFTER })
            .where('push_after', 'is', null)
            .where('cancelled', '=', 0)
            .execute();
        if (outcome === 'gone')
          await db
            .updateTable('participants')
            .set({ push: null })
            .where('id', '=', participant)
            .where('push', '=', push)
            .execute();
        log('push', { outcome });
      }
    });
    await setImmediate();
  }
}

export async function runRound(services: Services): Promise<void> {
  await planAll(services);
  await pushDue(services);
  await scrub(services.store);
}

export const prompts: Feature = {
  chores: (services) => [{ name: 'prompts', run: () => runRound(services) }],
};
