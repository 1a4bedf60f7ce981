import { UnlitError } from '../core/errors.ts';
import type { Protocol } from '../trial/protocol.ts';
import { protocolOf } from './studies.ts';
import type { Db } from './tables.ts';
import { type Change, milestonesOf, recordChange } from './trials.node.ts';

function checkAmendment(before: Protocol, after: Protocol, hasPeople: boolean): void {
  // It would move people who have quit back into their baseline.
  if (hasPeople && before.baseline_days !== after.baseline_days)
    throw new UnlitError(
      'bad-input',
      'baseline_days cannot change once people have joined.',
      'Give the study a new id.',
    );
  const changed = JSON.stringify(before.consent) !== JSON.stringify(after.consent);
  if (changed && after.consent.version <= before.consent.version)
    throw new UnlitError(
      'bad-input',
      'The consent has changed, but its version has not risen.',
      `Set consent.version to ${before.consent.version + 1}, which asks everyone again.`,
    );
  if (before.simulated !== after.simulated)
    throw new UnlitError('bad-input', 'A study cannot change whether it is simulated.', 'Give it a new id.');
}

/** No amendment may give the `outcome` column or an arm a second meaning. */
function checkDesign(before: Protocol, after: Protocol): void {
  const designOf = ({ intervention: rule, surveys }: Protocol): string => {
    const asked =
      rule?.outcome && surveys[rule.outcome.survey].items.find(({ id }) => id === rule.outcome?.item);
    return JSON.stringify([rule?.control_arm, rule?.outcome?.survey, asked?.id, asked?.type]);
  };
  if (designOf(before) !== designOf(after))
    throw new UnlitError(
      'bad-input',
      'The outcome and the control arm cannot change once people have been randomised.',
      'Give the study a new id. To end the prompts, use the stop switch.',
    );
}

/** Adds the study, or a new version of it if anything changed. `db` is a transaction. */
export async function saveProtocol(
  db: Db,
  protocol: Protocol,
  change: Change,
): Promise<{ version: number; changed: boolean }> {
  const [study, body] = [protocol.id, JSON.stringify(protocol)];
  const before = await protocolOf(db, study);
  if (before && JSON.stringify(before.protocol) === body) return { version: before.version, changed: false };
  const anyone = await db
    .selectFrom('participants')
    .select('id')
    .where('study', '=', study)
    .limit(1)
    .executeTakeFirst();
  if (before) checkAmendment(before.protocol, protocol, anyone !== undefined);
  if (before && (await milestonesOf(db, study)).frozen !== null) checkDesign(before.protocol, protocol);
  const version = (before?.version ?? 0) + 1;
  await db
    .insertInto('studies')
    .values({ id: study, version, erased: 0 })
    .onConflict((on) => on.column('id').doUpdateSet({ version }))
    .execute();
  await db.insertInto('protocols').values({ study, version, created: change.now, body }).execute();
  await db.updateTable('participants').set({ planned: 0 }).where('study', '=', study).execute();
  await recordChange(db, study, `save protocol ${version}`, change);
  return { version, changed: true };
}
