import { setImmediate } from 'node:timers/promises';
import { MINUTE } from '../../core/time.ts';
import { scrub } from '../../store/leaving.node.ts';
import { findPerson } from '../../store/participants.ts';
import { MESSAGE_ONLY, planPrompts, REPLAN_AFTER } from '../../store/prompts.ts';
import type { Db, Delivery, Tables } from '../../store/tables.ts';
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

type Named = Pick<Tables['prompts'], 'participant' | 'id' | 'survey' | 'decision'>;

function updating(db: Db, { participant, id }: Named) {
  return db.updateTable('prompts').where('participant', '=', participant).where('id', '=', id);
}

/** A message's delivery belongs in the log of decisions. */
async function copyDelivery(db: Db, { participant, id, survey, decision }: Named): Promise<void> {
  if (survey !== MESSAGE_ONLY) return;
  const delivery = db
    .selectFrom('prompts')
    .select('delivery')
    .where('participant', '=', participant)
    .where('id', '=', id);
  await db
    .updateTable('decisions')
    .set({ delivery })
    .where('participant', '=', participant)
    .where('due', '=', decision)
    .execute();
}

/** Marks a batch of due prompts before any is sent, so that a crash can lose a push but never double one. */
function claimDue({ store, now }: Services) {
  return store.db.transaction().execute(async (db) => {
    const due = await db
      .selectFrom('prompts')
      .innerJoin('participants', 'participants.id', 'participant')
      .select([
        'participant',
        'prompts.id',
        'survey',
        'decision',
        'expires',
        'answer',
        'delivery',
        'postponed',
      ])
      .select(['push', 'preferences', 'paused_until'])
      .where('push_after', '<=', now())
      // Since the stop switch, or an amendment, it may no longer be wanted.
      .where('planned', '>', 0)
      .limit(PUSHES_AT_ONCE)
      .execute();
    const claimed = due.map((own) => {
      const isOpen = !own.answer && own.expires > now();
      const isHeld = isOpen && Number(own.paused_until) > now();
      const wantsPush = own.push !== null && JSON.parse(own.preferences).prompts;
      return { ...own, isHeld, isOwed: isOpen && wantsPush && !isHeld };
    });
    for (const own of claimed) {
      const unsent: Delivery = own.delivery ?? (own.answer || own.expires > now() ? 'in-app' : 'missed');
      const delivery = own.isOwed && own.postponed === null ? 'unknown' : unsent;
      await updating(db, own)
        .set({ delivery, push_after: own.isHeld ? own.paused_until : null })
        .execute();
      await copyDelivery(db, own);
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
      for (const own of pushed) {
        const { participant, push, outcome } = own;
        const update = updating(db, own);
        const delivery = outcome === 'gone' ? 'in-app' : outcome === 'busy' ? 'refused' : outcome;
        await update.set({ delivery }).where('delivery', '=', 'unknown').execute();
        await copyDelivery(db, own);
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

async function runRound(services: Services): Promise<void> {
  await planAll(services);
  await pushDue(services);
  await scrub(services.store);
}

export const prompts: Feature = {
  chores: (services) => [{ name: 'prompts', run: () => runRound(services) }],
};
