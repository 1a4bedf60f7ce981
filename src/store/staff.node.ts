// Who holds which role where. Each row of `staff` is one role, and has a token of its own.
import { z } from 'zod';
import { quote, UnlitError } from '../core/errors.ts';
import { newToken } from '../trial/codes.ts';
import { removeAccount } from './accounts.node.ts';
import { audit } from './audit.node.ts';
import { hashOf } from './secrets.node.ts';
import { type Db, RANKS, type Rank, ROLES, type Role } from './tables.ts';
import type { Change } from './trials.node.ts';

export const COMMAND_LINE = 'command line';

export const grantList = z
  .array(
    z
      .strictObject({ role: z.enum(ROLES), study: z.string().nullable().default(null) })
      .refine(
        ({ role, study }) => (role === 'admin') === (study === null),
        'Every role but admin needs a study',
      ),
  )
  .refine(
    (grants) => new Set(grants.map(({ study }) => study)).size === grants.length,
    'Give one role in each study',
  );

export type Grant = z.output<typeof grantList>[number];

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
  return db
    .selectFrom('staff')
    .select(['role', 'study'])
    .where('name', '=', name)
    .orderBy('study', (by) => by.nullsFirst())
    .execute();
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

/** Returns the role's token. `db` is a transaction. */
export async function addRole(
  db: Db,
  name: string,
  { role, study }: Grant,
  { actor, now }: Change,
): Promise<string> {
  const token = newToken();
  await db
    .insertInto('staff')
    .values({ hash: hashOf(token), name, role, study, created: now })
    .execute();
  await audit(db, now, { actor, action: `give ${name} the role ${role}`, study: study ?? undefined });
  return token;
}

/** Ends whatever rested on a role that is gone. */
async function endLeftovers(db: Db, name: string): Promise<void> {
  const rank = rankOf(await grantsOf(db, name));
  if (rank !== 'admin') await db.deleteFrom('staff_links').where('issuer', '=', name).execute();
  if (!rank) await removeAccount(db, name);
}

/**
 * Replaces a person's role in a study or, with no study, all their roles, and returns the new role's token.
 * `db` is a transaction.
 */
export async function setRole(
  db: Db,
  name: string,
  { role, study }: { role: Role | 'none'; study: string | null },
  change: Change,
): Promise<string | undefined> {
  let earlier = db.deleteFrom('staff').where('name', '=', name);
  // An admin may be named unblinded and stay one. Any other lesser role must not leave an admin's token alive.
  if (role === 'unblinded') earlier = earlier.where('study', '=', study);
  else if (study) earlier = earlier.where((is) => is.or([is('study', '=', study), is('study', 'is', null)]));
  const { numDeletedRows } = await earlier.executeTakeFirstOrThrow();
  if (role === 'none' && numDeletedRows === 0n)
    throw new UnlitError('bad-input', `${quote(name)} has no such access.`, 'Check the spelling.');
  if (role === 'none')
    await audit(db, change.now, {
      actor: change.actor,
      action: `give ${name} the role none`,
      study: study ?? undefined,
    });
  const token = role === 'none' ? undefined : await addRole(db, name, { role, study }, change);
  await endLeftovers(db, name);
  return token;
}

/** Makes these a person's only roles. One that stays keeps its token. `db` is a transaction. */
export async function setGrants(
  db: Db,
  name: string,
  wanted: readonly Grant[],
  change: Change,
): Promise<void> {
  const isIn = (grants: readonly Grant[], { role, study }: Grant): boolean =>
    grants.some((other) => other.role === role && other.study === study);
  const held = await db.selectFrom('staff').selectAll().where('name', '=', name).execute();
  for (const { hash, role, study } of held.filter((grant) => !isIn(wanted, grant))) {
    await db.deleteFrom('staff').where('hash', '=', hash).execute();
    await audit(db, change.now, {
      actor: change.actor,
      action: `take the role ${role} from ${name}`,
      study: study ?? undefined,
    });
  }
  for (const grant of wanted) if (!isIn(held, grant)) await addRole(db, name, grant, change);
  await endLeftovers(db, name);
}
