import { quote, UnlitError } from '../core/errors.ts';
import { anyOf } from '../core/text.ts';
import type { Protocol } from '../trial/protocol.ts';
import type { Db } from './tables.ts';

export interface Versioned {
  protocol: Protocol;
  version: number;
}

/** The current version, unless one is named. */
export async function protocolOf(db: Db, study: string, version?: number): Promise<Versioned | undefined> {
  let query = db.selectFrom('protocols').select(['body', 'version']).where('study', '=', study);
  if (version !== undefined) query = query.where('version', '=', version);
  const row = await query.orderBy('version', 'desc').limit(1).executeTakeFirst();
  return row && { protocol: JSON.parse(row.body), version: row.version };
}

/** Oldest first, so that version n is at n − 1. */
export async function protocolsOf(db: Db, study: string): Promise<Protocol[]> {
  const rows = await db
    .selectFrom('protocols')
    .select('body')
    .where('study', '=', study)
    .orderBy('version')
    .execute();
  return rows.map(({ body }) => JSON.parse(body));
}

/** The study named, or else the only one. */
export async function chooseStudy(db: Db, named: string | undefined): Promise<string> {
  const ids = (await db.selectFrom('studies').select('id').orderBy('id').execute()).map(({ id }) => id);
  if (named === undefined ? ids.length === 1 : ids.includes(named)) return named ?? ids[0];
  if (ids.length === 0)
    throw new UnlitError(
      'bad-input',
      'This server has no study.',
      'Add one with `unlit study <study.yaml>`.',
    );
  const problem =
    named === undefined ? 'This server has several studies.' : `There is no study ${quote(named)}.`;
  throw new UnlitError('usage', problem, `Give --study ${anyOf(ids)}.`);
}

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

/** Adds the study, or a new version of it if anything changed. `db` is a transaction. */
export async function saveProtocol(
  db: Db,
  protocol: Protocol,
  now: number,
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
  const version = (before?.version ?? 0) + 1;
  await db
    .insertInto('studies')
    .values({ id: study, version, erased: 0 })
    .onConflict((on) => on.column('id').doUpdateSet({ version }))
    .execute();
  await db.insertInto('protocols').values({ study, version, created: now, body }).execute();
  await db.updateTable('participants').set({ planned: 0 }).where('study', '=', study).execute();
  return { version, changed: true };
}
