// A trial's milestones: frozen at its first randomisation, perhaps stopped, and locked before its analysis.
import { randomInt, randomUUID } from 'node:crypto';
import { UnlitError } from '../core/errors.ts';
import { isoTime } from '../core/time.ts';
import { audit } from './audit.node.ts';
import { protocolOf } from './studies.ts';
import type { Db, Tables } from './tables.ts';

export type Trial = Tables['trials'];
export type Milestones = Pick<Trial, 'frozen' | 'stopped' | 'locked'>;

/** Who changes what, and why. The reason is needed only once the trial is frozen. */
export interface Change {
  actor: string;
  now: number;
  amendment?: string;
}

const MOST_REASON = 2000;

export async function milestonesOf(db: Db, study: string): Promise<Milestones> {
  const row = await db
    .selectFrom('trials')
    .select(['frozen', 'stopped', 'locked'])
    .where('study', '=', study)
    .executeTakeFirst();
  return row ?? { frozen: null, stopped: null, locked: null };
}

/** `db` is a transaction. */
export async function updateTrial(db: Db, study: string, changes: Partial<Trial> = {}): Promise<Trial> {
  return db
    .insertInto('trials')
    .values({ study, seed: randomInt(2 ** 31), allocated: 0, ...changes })
    .onConflict((on) => on.column('study').doUpdateSet({ study, ...changes }))
    .returningAll()
    .executeTakeFirstOrThrow();
}

/** Call it in the transaction of any change to the protocol or to the model in use. It audits the change. */
export async function recordChange(
  db: Db,
  study: string,
  change: string,
  { actor, now, amendment }: Change,
): Promise<void> {
  const { frozen } = await milestonesOf(db, study);
  const reason = amendment?.trim() ?? '';
  if (frozen !== null) {
    if (!reason || reason.length > MOST_REASON)
      throw new UnlitError(
        'bad-input',
        'The protocol, the model and the analysis were frozen at the first randomisation.',
        `Give the reason for this amendment (--amendment), in up to ${MOST_REASON} characters.`,
      );
    await db
      .insertInto('amendments')
      .values({ id: randomUUID(), study, time: now, actor, change, reason })
      .execute();
  }
  await audit(db, now, { actor, action: frozen === null ? change : `amend: ${change}`, study });
}

/** The switch for every prompt of a study, surveys too. `db` is a transaction. */
export async function setStopped(
  db: Db,
  study: string,
  isStopped: boolean,
  { actor, now }: Change,
): Promise<void> {
  if (((await milestonesOf(db, study)).stopped !== null) === isStopped) return;
  await updateTrial(db, study, { stopped: isStopped ? now : null });
  await db.updateTable('participants').set({ planned: 0 }).where('study', '=', study).execute();
  await audit(db, now, { actor, action: isStopped ? 'stop prompts' : 'resume prompts', study });
}

/** Ends randomisation and blinding, for good. `db` is a transaction. */
export async function lockData(db: Db, study: string, { actor, now }: Change): Promise<void> {
  const { frozen, locked } = await milestonesOf(db, study);
  if (frozen === null)
    throw new UnlitError(
      'bad-input',
      'Nobody has been randomised, so there is nothing to lock.',
      'Lock a trial at its end.',
    );
  if (locked !== null) return;
  await updateTrial(db, study, { locked: now });
  await audit(db, now, { actor, action: 'lock data', study });
}

/** Whether assignments with outcomes must be kept from this member of staff. */
export async function isBlinded(db: Db, study: string, staff: { unblinded: boolean }): Promise<boolean> {
  const { frozen, locked } = await milestonesOf(db, study);
  if (staff.unblinded || locked !== null) return false;
  const rule = (await protocolOf(db, study))?.protocol.intervention;
  return frozen !== null || (rule !== undefined && (rule.probability < 1 || rule.control_arm));
}

/** For an export's study.yaml. Nothing until the trial is frozen. */
export async function trialHistory(db: Db, study: string): Promise<object | undefined> {
  const { frozen, locked } = await milestonesOf(db, study);
  if (frozen === null) return undefined;
  const amendments = await db
    .selectFrom('amendments')
    .select(['time', 'actor', 'change', 'reason'])
    .where('study', '=', study)
    .orderBy('time')
    .execute();
  return {
    frozen: isoTime(frozen),
    locked: locked && isoTime(locked),
    amendments: amendments.map((own) => ({ ...own, time: isoTime(own.time) })),
  };
}
