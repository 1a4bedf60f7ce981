import { DAY } from '../core/time.ts';
import { dayOf } from '../trial/phases.ts';
import { followUpsOn, type PlannedPrompt, promptsOn } from '../trial/schedule.ts';
import { pointAfter } from '../trial/support/points.ts';
import { type Person, phaseAt } from './participants.ts';
import { MESSAGE_ONLY, updatePrompt } from './prompts.ts';
import type { Db, Tables } from './tables.ts';
import { milestonesOf } from './trials.node.ts';

/** A phone that goes offline still has this many days of prompts. */
const DAYS_AHEAD = 2;
export const REPLAN_AFTER = DAY / 2;

interface Plan {
  /** Whether the person is to be prompted at all. */
  isOn: boolean;
  prompts: Map<string, PlannedPrompt>;
  /** Someone who has stopped their prompts still finds these in the app, as silence would count as smoking. */
  followUps: Set<string>;
}

function planFor(person: Person, isTakingPart: boolean, now: number): Plan {
  // Yesterday's waking day may run past midnight.
  const yesterday = person.clock.day(now) - 1;
  const days = Array.from({ length: DAYS_AHEAD + 2 }, (_, index) => yesterday + index).filter(
    (day) => isTakingPart && day >= dayOf(person.startDate),
  );
  const regular = person.prompts ? days.flatMap((day) => promptsOn(day, person.protocol, person)) : [];
  const followUps = days.flatMap((day) => followUpsOn(day, person.protocol, person));
  return {
    isOn: isTakingPart && person.prompts,
    prompts: new Map([...regular, ...followUps].map((own) => [own.id, own])),
    followUps: new Set(followUps.map(({ id }) => id)),
  };
}

/** What becomes of a stored prompt: it is left as it is, cancelled, or given new times. */
function fateOf(old: Tables['prompts'], plan: Plan, now: number): 'keep' | 'cancel' | PlannedPrompt {
  // A message outlasts its push.
  const ends = old.survey === MESSAGE_ONLY ? old.closes : old.expires;
  if (old.answer !== null || ends <= now) return 'keep';
  const isFollowUp = plan.followUps.has(old.id);
  if (!plan.isOn && !isFollowUp) return 'cancel';

  const hasBegun = old.due <= now || old.postponed !== null;
  const isReopened = old.cancelled && isFollowUp;
  if (old.decision !== null || (hasBegun && !isReopened)) return 'keep';

  const wanted = plan.prompts.get(old.id);
  if (!wanted || wanted.expires <= now) return 'cancel';
  const isSame = wanted.due === old.due && wanted.expires === old.expires && wanted.closes === old.closes;
  return isSame && !old.cancelled ? 'keep' : wanted;
}

async function revise(db: Db, old: Tables['prompts'], plan: Plan, now: number): Promise<void> {
  const fate = fateOf(old, plan, now);
  if (fate === 'cancel') await updatePrompt(db, old).set({ cancelled: 1, push_after: null }).execute();
  else if (fate !== 'keep') {
    const { due, expires, closes, trigger } = fate;
    await updatePrompt(db, old)
      .set({ due, expires, closes, trigger, push_after: due, cancelled: 0 })
      .set({ former_due: old.due, former_expires: old.expires })
      .execute();
  }
}

async function addPrompts(db: Db, participant: string, prompts: PlannedPrompt[]): Promise<void> {
  if (prompts.length === 0) return;
  const rows = prompts.map(({ postponeMinutes, ...own }) => ({
    ...own,
    participant,
    postpone_minutes: postponeMinutes,
    push_after: own.due,
    cancelled: 0,
  }));
  await db
    .insertInto('prompts')
    .values(rows)
    .onConflict((on) => on.doNothing())
    .execute();
}

/**
 * Lays out the person's coming prompts by their present clock, hours and protocol. One that has come due,
 * or was answered or put off, is never moved, and only a follow-up is added late. It also starts their
 * decision points. `db` is a transaction.
 */
export async function planPrompts(db: Db, person: Person, now: number): Promise<void> {
  const { stopped } = await milestonesOf(db, person.study);
  const plan = planFor(person, person.withdrawn === null && !stopped, now);
  const stored = await db
    .selectFrom('prompts')
    .selectAll()
    .where('participant', '=', person.id)
    .where('expires', '>', now - 4 * DAY)
    .execute();
  for (const old of stored) await revise(db, old, plan, now);

  const known = new Set(stored.map(({ id }) => id));
  const fresh = [...plan.prompts.values()].filter(
    ({ id, due, expires }) => !known.has(id) && (plan.followUps.has(id) ? expires : due) > now,
  );
  await addPrompts(db, person.id, fresh);

  const { intervention } = person.protocol;
  const first =
    intervention && person.withdrawn === null && phaseAt(person, now) ? pointAfter(now, intervention) : null;
  await db
    .updateTable('participants')
    .set(({ fn, val }) => ({ planned: now, next_decision: fn.coalesce('next_decision', val(first)) }))
    .where('id', '=', person.id)
    .execute();
}
