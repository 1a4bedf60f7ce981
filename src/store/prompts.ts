import { DAY } from '../core/time.ts';
import { dayOf } from '../trial/phases.ts';
import { promptsOn } from '../trial/schedule.ts';
import type { Person } from './participants.ts';
import type { Db } from './tables.ts';

/** A phone that goes offline still has this many days of prompts. */
const DAYS_AHEAD = 2;
export const REPLAN_AFTER = DAY / 2;

/**
 * Lays out the person's coming prompts by their present clock, hours and protocol. One that has come due,
 * or was answered or put off, is never touched, and none is added in the past. `db` is a transaction.
 */
export async function planPrompts(db: Db, person: Person, now: number): Promise<void> {
  const participant = person.id;
  const today = person.clock.day(now);
  // Yesterday's waking day may run past midnight.
  const days = Array.from({ length: DAYS_AHEAD + 2 }, (_, index) => today - 1 + index).filter(
    (day) => day >= dayOf(person.startDate),
  );
  const isOn = person.prompts && person.withdrawn === null;
  const wanted = new Map(
    (isOn ? days : []).flatMap((day) => promptsOn(day, person.protocol, person)).map((own) => [own.id, own]),
  );
  const known = await db
    .selectFrom('prompts')
    .selectAll()
    .where('participant', '=', participant)
    .where('expires', '>', now - 4 * DAY)
    .execute();
  for (const old of known) {
    const plan = wanted.get(old.id);
    wanted.delete(old.id);
    const update = db.updateTable('prompts').where('participant', '=', participant).where('id', '=', old.id);
    const isSettled = old.answer !== null || old.expires <= now;
    if (!isSettled && !isOn) await update.set({ cancelled: 1, replanned: 1 }).execute();
    if (isSettled || !isOn || old.due <= now || old.postpone_minutes === 0) continue;
    if (!plan || plan.expires <= now) await update.set({ cancelled: 1, replanned: 1 }).execute();
    else if (old.cancelled || plan.due !== old.due || plan.expires !== old.expires) {
      const { due, expires, trigger } = plan;
      await update.set({ due, expires, trigger, push_after: due, cancelled: 0, replanned: 1 }).execute();
    }
  }
  const fresh = [...wanted.values()]
    .filter(({ due }) => due > now)
    .map(({ postponeMinutes, ...plan }) => ({
      ...plan,
      participant,
      postpone_minutes: postponeMinutes,
      push_after: plan.due,
      replanned: 0,
      cancelled: 0,
    }));
  if (fresh.length > 0)
    await db
      .insertInto('prompts')
      .values(fresh)
      .onConflict((on) => on.doNothing())
      .execute();
  await db.updateTable('participants').set({ planned: now }).where('id', '=', participant).execute();
}
