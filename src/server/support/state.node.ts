import { DAY } from '../../core/time.ts';
import type { Person } from '../../store/participants.ts';
import { MESSAGE_ONLY } from '../../store/prompts.ts';
import { recordsOf } from '../../store/records.ts';
import type { Db } from '../../store/tables.ts';
import { emptyPast, noteShown } from '../../trial/support/past.ts';
import type { ParticipantState } from '../contract.ts';

const LATELY = 28 * DAY;

/** What the app shows of the intervention. */
export async function supportFor(db: Db, person: Person, now: number): Promise<ParticipantState['support']> {
  if (!person.protocol.intervention) return undefined;
  const sent = await db
    .selectFrom('prompts')
    .innerJoin('decisions', (join) =>
      join.onRef('decisions.participant', '=', 'prompts.participant').onRef('decisions.due', '=', 'decision'),
    )
    .select([
      'id',
      'time',
      'expires',
      'closes',
      'cancelled',
      'prompts.delivery',
      'message',
      'reasons',
      'opened',
      'helped',
    ])
    .where('prompts.participant', '=', person.id)
    .where('expires', '>', now - LATELY)
    .where('survey', '=', MESSAGE_ONLY)
    .execute();
  const past = emptyPast();
  for (const { time, message } of sent) noteShown(past, time, String(message));
  for (const { time, action, message } of await recordsOf(db, person.id, 'support'))
    if (action === 'asked' && message) noteShown(past, time, message);
  return {
    pause: person.pause && person.pause.until > now ? person.pause : null,
    sent: sent
      // One that went stale before it went out is never shown.
      .filter(({ delivery, expires }) => (delivery === null ? expires > now : delivery !== 'missed'))
      .filter(({ closes, cancelled }) => closes > now && !cancelled)
      .map(({ id, time, closes, message, reasons, opened, helped }) => ({
        id,
        time,
        expires: closes,
        message: String(message),
        reasons: JSON.parse(String(reasons)),
        opened: opened !== null,
        helped: helped === null ? null : helped === 1,
      })),
    recent: past.shown.map(([, id]) => id),
  };
}
