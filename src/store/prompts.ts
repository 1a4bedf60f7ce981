import { DAY } from '../core/time.ts';
import { dayOf } from '../trial/phases.ts';
import { promptsOn } from '../trial/schedule.ts';
import type { Person } from './participants.ts';
import type { Db } from './tables.ts';

/** The `survey` of a prompt that carries a message of support. */
export const MESSAGE_ONLY = '';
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
    const cancel = update.set({ cancelled: 1, push_after: null });
    if (old.answer !== null || old.expires <= now) continue;
    if (!isOn) await cancel.execute();
    if (!isOn || old.due <= now || old.postponed !== null) continue;
    if (!plan || plan.expires <= now) await cancel.execute();
    else if (
      old.cancelled ||
      plan.due !== old.due ||
      plan.expires !== old.expires ||
      plan.closes !== old.closes
    ) {
      const { due, expires, closes, trigger } = plan;
      const former = { former_due: old.due, former_expires: old.expires };
      await update.set({ ...former, due, expires, closes, trigger, push_after: due, cancelled: 0 }).execute();
    }
  }
  const fresh = [...wanted.values()]
    .filter(({ due }) => due > now)
    .map(({ postponeMinutes, ...plan }) => ({
      ...plan,
      participant,
      postpone_minutes: postponeMinutes,
      push_after: plan.due,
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
