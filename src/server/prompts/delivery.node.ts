import { giveWay } from '../../core/giving-way.node.ts';
import { MINUTE } from '../../core/time.ts';
import { contains } from '../../store/dialects.ts';
import { alongside, claimPeople, forPeople } from '../../store/locking.ts';
import { MESSAGE_ONLY, selectPrompt, updatePrompt } from '../../store/prompts.ts';
import type { Db, Delivery, Tables } from '../../store/tables.ts';
import type { Services } from '../route.ts';

const PUSHES_AT_ONCE = 100;
const RETRY_AFTER = 2 * MINUTE;

type Named = Pick<Tables['prompts'], 'participant' | 'id' | 'survey' | 'decision'>;

/** A message's delivery belongs in the log of decisions. */
async function copyDelivery(db: Db, { participant, id, survey, decision }: Named): Promise<void> {
  if (survey !== MESSAGE_ONLY) return;
  const delivery = selectPrompt(db, { participant, id }).select('delivery');
  await db
    .updateTable('decisions')
    .set({ delivery })
    .where('participant', '=', participant)
    .where('due', '=', decision)
    .execute();
}

/** Marks a batch of due prompts before any is sent, so that a crash can lose a push but never double one. */
export function claimDue({ store, now }: Services, slowServices: string[]) {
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
      await updatePrompt(db, own)
        .set({ delivery, push_after: own.isHeld ? own.paused_until : null })
        .execute();
      await copyDelivery(db, own);
    }
    return claimed;
  });
}

export type Claimed = Awaited<ReturnType<typeof claimDue>>[number];

export async function sendAll({ store, pusher, now, log, meter }: Services, owed: Claimed[]): Promise<void> {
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
      const update = updatePrompt(db, own);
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

export function serviceOf({ push }: Claimed): string {
  return `${new URL(JSON.parse(push as string).endpoint).origin}/`;
}
