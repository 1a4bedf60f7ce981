import { DAY } from '../core/time.ts';
import { dayOf } from '../trial/phases.ts';
import { followUpsOn, promptsOn } from '../trial/schedule.ts';
import { pointAfter } from '../trial/support/points.ts';
import { type Person, phaseAt } from './participants.ts';
import type { Db } from './tables.ts';

/** The `survey` of a prompt that carries a message of support. */
export const MESSAGE_ONLY = '';
/** A phone that goes offline still has this many days of prompts. */
const DAYS_AHEAD = 2;
export const REPLAN_AFTER = DAY / 2;

/**
 * Lays out the person's coming prompts by their present clock, hours and protocol. One that has come due,
 * or was answered or put off, is never moved, and only a follow-up is added late. It also starts their
 * decision points. `db` is a transaction.
 */
export async function planPrompts(db: Db, person: Person, now: number): Promise<void> {
  const participant = person.id;
  const today = person.clock.day(now);
  // Yesterday's waking day may run past midnight.
  const days = Array.from({ length: DAYS_AHEAD + 2 }, (_, index) => today - 1 + index).filter(
    (day) => day >= dayOf(person.startDate),
  );
  const trial = await db
    .selectFrom('trials')
    .select('stopped')
    .where('study', '=', person.study)
    .executeTakeFirst();
  const isTakingPart = person.withdrawn === null && !trial?.stopped;
  const isOn = isTakingPart && person.prompts;
  // Someone who has stopped their prompts still finds a follow-up in the app, as silence would count as smoking.
  const followUps = new Map(
    (isTakingPart ? days : [])
      .flatMap((day) => followUpsOn(day, person.protocol, person))
      .map((own) => [own.id, own]),
  );
  const wanted = new Map(
    (isOn ? days : []).flatMap((day) => promptsOn(day, person.protocol, person)).map((own) => [own.id, own]),
  );
  for (const [id, own] of followUps) wanted.set(id, own);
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
    // A message outlasts its push.
    if (old.answer !== null || (old.survey === MESSAGE_ONLY ? old.closes : old.expires) <= now) continue;
    const isAllowed = isOn || followUps.has(old.id);
    const isReopened = old.cancelled && followUps.has(old.id);
    if (!isAllowed) await cancel.execute();
    if (!isAllowed || old.decision !== null || (!isReopened && (old.due <= now || old.postponed !== null)))
      continue;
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
    .filter(({ id, due, expires }) => (followUps.has(id) ? expires : due) > now)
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
  const { intervention } = person.protocol;
  const first =
    intervention && person.withdrawn === null && phaseAt(person, now) ? pointAfter(now, intervention) : null;
  await db
    .updateTable('participants')
    .set(({ fn, val }) => ({ planned: now, next_decision: fn.coalesce('next_decision', val(first)) }))
    .where('id', '=', participant)
    .execute();
}
