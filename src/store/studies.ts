import { quote, UnlitError } from '../core/errors.ts';
import { memoised } from '../core/memo.ts';
import { anyOf } from '../core/text.ts';
import type { Protocol } from '../trial/protocol.ts';
import type { Db } from './tables.ts';

export interface Versioned {
  protocol: Protocol;
  version: number;
}

/** Every request needs one. */
const parsed = memoised((body): Protocol => JSON.parse(body), 100);

/** The current version, unless one is named. */
export async function protocolOf(db: Db, study: string, version?: number): Promise<Versioned | undefined> {
  let query = db.selectFrom('protocols').select(['body', 'version']).where('study', '=', study);
  if (version !== undefined) query = query.where('version', '=', version);
  const row = await query.orderBy('version', 'desc').limit(1).executeTakeFirst();
  return row && { protocol: parsed(row.body), version: row.version };
}

/** Of a study that is known to exist. */
export async function currentProtocol(db: Db, study: string): Promise<Versioned> {
  return (await protocolOf(db, study)) as Versioned;
}

/** Oldest first, so that version n is at n − 1. */
export async function protocolsOf(db: Db, study: string): Promise<Protocol[]> {
  const rows = await db
    .selectFrom('protocols')
    .select('body')
    .where('study', '=', study)
    .orderBy('version')
    .execute();
  return rows.map(({ body }) => parsed(body));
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
