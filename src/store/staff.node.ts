// Who holds which role where. Each row of `staff` is one role, and has a token of its own.
import { quote, UnlitError } from '../core/errors.ts';
import { newToken } from '../trial/codes.ts';
import { audit } from './audit.node.ts';
import { hashOf } from './secrets.node.ts';
import { type Db, RANKS, type Rank, type Role } from './tables.ts';
import type { Change } from './trials.node.ts';

export const COMMAND_LINE = 'command line';

/** An admin's has no study. */
export interface Grant {
  role: Role;
  study: string | null;
}

export interface Holder {
  name: string;
  grants: Grant[];
}

/** In `study`, or with none named in any. Undefined if they have no access. */
export function rankOf(grants: readonly Grant[], study?: string): Rank | undefined {
  const roles = grants
    .filter((grant) => study === undefined || grant.study === null || grant.study === study)
    .map(({ role }) => (role === 'unblinded' ? 'analyst' : role));
  return RANKS.findLast((rank) => roles.includes(rank));
}

export function isUnblinded(grants: readonly Grant[], study: string | undefined): boolean {
  return grants.some((grant) => grant.role === 'unblinded' && grant.study === study);
}

export function grantsOf(db: Db, name: string): Promise<Grant[]> {
  return db.selectFrom('staff').select(['role', 'study']).where('name', '=', name).orderBy('study').execute();
}

/** A token carries only the role that it came with, but an admin's is unblinded wherever the admin is. */
export async function holderOf(db: Db, hash: string): Promise<Holder | undefined> {
  const row = await db.selectFrom('staff').selectAll().where('hash', '=', hash).executeTakeFirst();
  if (!row) return undefined;
  const { name, role, study } = row;
  return { name, grants: role === 'admin' ? await grantsOf(db, name) : [{ role, study }] };
}

export function checkName(name: string): void {
  if (!/^[^\p{C}]{1,80}$/u.test(name) || name.trim() !== name || [COMMAND_LINE, 'participant'].includes(name))
    throw new UnlitError(
      'usage',
      `${quote(name)} cannot be a name in the audit log.`,
      'Use the person’s own name.',
    );
}

/**
 * Replaces a person's role in a study or, with no study, all their roles, and returns the new role's token.
 * `db` is a transaction.
 */
export async function setRole(
  db: Db,
  name: string,
  { role, study }: { role: Role | 'none'; study: string | null },
  { actor, now }: Change,
): Promise<string | undefined> {
  let earlier = db.deleteFrom('staff').where('name', '=', name);
  // An admin may be named unblinded and stay one. Any other lesser role must not leave an admin's token alive.
  if (role === 'unblinded') earlier = earlier.where('study', '=', study);
  else if (study) earlier = earlier.where((is) => is.or([is('study', '=', study), is('study', 'is', null)]));
  const { numDeletedRows } = await earlier.executeTakeFirstOrThrow();
  if (role === 'none' && numDeletedRows === 0n)
    throw new UnlitError('bad-input', `${quote(name)} has no such access.`, 'Check the spelling.');
  await audit(db, now, { actor, action: `give ${name} the role ${role}`, study: study ?? undefined });
  if (role === 'none') return undefined;
  const token = newToken();
  await db
    .insertInto('staff')
    .values({ hash: hashOf(token), name, role, study, created: now })
    .execute();
  return token;
}
