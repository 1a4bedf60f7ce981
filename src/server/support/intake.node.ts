// What a phone's records mean for the intervention. `db` is always the upload's transaction.
import { MINUTE } from '../../core/time.ts';
import type { Person } from '../../store/participants.ts';
import { MESSAGE_ONLY } from '../../store/prompts.ts';
import { recordsOf, type Stored } from '../../store/records.ts';
import type { Db, Tables } from '../../store/tables.ts';
import { milestonesOf } from '../../store/trials.node.ts';
import type { Answers } from '../../trial/items.ts';

function decisionOf(db: Db, { id }: Person, due: number) {
  return db.updateTable('decisions').where('participant', '=', id).where('due', '=', due);
}

async function isLocked(db: Db, { study }: Person): Promise<boolean> {
  return (await milestonesOf(db, study)).locked !== null;
}

export async function noteOutcome(
  db: Db,
  person: Person,
  due: number,
  time: number,
  answers: Answers,
): Promise<void> {
  const value = answers[person.protocol.intervention?.outcome?.item ?? ''];
  if (value === undefined || (await isLocked(db, person))) return;
  await decisionOf(db, person, due)
    .set({ outcome: Number(value), outcome_time: time })
    .execute();
}

/** Makes a decision point of an answer that is still news, where the protocol asks for one. */
export async function decideSoon(
  db: Db,
  person: Person,
  { survey, time, received }: Stored<'answers'>,
): Promise<void> {
  const rule = person.protocol.intervention;
  if (!rule?.decision_points.after_surveys.includes(survey) || received - time > rule.stale_minutes * MINUTE)
    return;
  await db
    .updateTable('participants')
    .set({ next_decision: received })
    .where('id', '=', person.id)
    .where('next_decision', '>', received)
    // The server's clock may have been put back.
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('decisions')
            .select('due')
            .where('participant', '=', person.id)
            .where('due', '>=', received),
        ),
      ),
    )
    .execute();
}

/** After the record is stored. The latest pause holds, in whatever order they came. */
export async function notePause(db: Db, { id }: Person, received: number): Promise<void> {
  const { time, minutes, why } = (await recordsOf(db, id, 'pause')).at(-1) as Stored<'pause'>;
  await db
    .updateTable('participants')
    .set({ paused_until: time + minutes * MINUTE, paused_for: why })
    .where('id', '=', id)
    .execute();
  // Those held back by an earlier pause are looked at again.
  await db
    .updateTable('prompts')
    .set({ push_after: received })
    .where('participant', '=', id)
    .where('expires', '>', received)
    .where('push_after', '>', received)
    .where((is) => is(is.fn.coalesce('postponed', 'due'), '<=', received))
    .execute();
}

/** A rating of help that was asked for belongs to no decision, and stays a record only. */
export async function noteSupport(db: Db, person: Person, record: Stored<'support'>): Promise<void> {
  const sent: Tables['prompts'] | undefined = await db
    .updateTable('prompts')
    .set(({ fn, val }) => ({ answer: fn.coalesce('answer', val(record.id)) }))
    .where('participant', '=', person.id)
    .where('id', '=', record.support)
    .where('survey', '=', MESSAGE_ONLY)
    .returningAll()
    .executeTakeFirst();
  if (!sent || (await isLocked(db, person))) return;
  const update = decisionOf(db, person, Number(sent.decision));
  await update
    .set({ opened: Math.max(record.time, sent.due) })
    .where('opened', 'is', null)
    .execute();
  if (record.helped !== undefined) await update.set({ helped: Number(record.helped) }).execute();
}
