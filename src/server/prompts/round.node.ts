import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../core/errors.ts';
import { giveWay } from '../../core/giving-way.node.ts';
import { MINUTE, SECOND } from '../../core/time.ts';
import { contains } from '../../store/dialects.ts';
import { alongside, claimPeople, forPeople } from '../../store/locking.ts';
import { findPerson, type Person } from '../../store/participants.ts';
import { planPrompts, REPLAN_AFTER } from '../../store/planning.node.ts';
import { MESSAGE_ONLY } from '../../store/prompts.ts';
import type { Db, Delivery, Tables } from '../../store/tables.ts';
import type { Feature, Services } from '../route.ts';

const PEOPLE_PER_COMMIT = 10;
const PUSHES_AT_ONCE = 100;
const SLOW_AFTER = SECOND;
const RETRY_AFTER = 2 * MINUTE;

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
function claimDue({ store, now }: Services, slowServices: string[]) {
  return alongside(store.db, async (db) => {
    const waiting = db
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
      .where(({ and, or, not, eb }) =>
        and(slowServices.map((service) => or([eb('push', 'is', null), not(contains('push', service))]))),
      );
    let due: Awaited<ReturnType<typeof waiting.execute>> = [];
    while (due.length === 0) {
      const people = (await claimPeople(db, waiting, PUSHES_AT_ONCE)).map(({ participant }) => participant);
      if (people.length === 0) return [];
      // Read again, as whoever held these people last may have sent them.
      due = await waiting.where('participant', 'in', people).execute();
    }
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

type Claimed = Awaited<ReturnType<typeof claimDue>>[number];

async function sendAll({ store, pusher, now, log, meter }: Services, owed: Claimed[]): Promise<void> {
  let turn = Promise.resolve();
  const pushed = await Promise.all(
    owed.map(async (own) => {
      // Encrypting a whole batch in one go would hold up every request.
      turn = turn.then(giveWay);
      await turn;
      const outcome = await pusher.send(
        JSON.parse(own.push as string),
        { prompt: own.id },
        own.expires - now(),
      );
      if (own.survey !== MESSAGE_ONLY) meter.pushed(outcome);
      return { ...own, outcome };
    }),
  );
  const people = pushed.map(({ participant }) => participant);
  await forPeople(store.db, people, async (db) => {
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
}

function serviceOf({ push }: Claimed): string {
  return `${new URL(JSON.parse(push as string).endpoint).origin}/`;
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
