// Accounts are written here, not through Better Auth, so that each change shares a transaction with its audit entry.
import { randomUUID } from 'node:crypto';
import { quote, UnlitError } from '../core/errors.ts';
import { hashOf } from './secrets.node.ts';
import type { Db } from './tables.ts';

/** Better Auth finds an account by an address. Staff give none, so this stands for the name however it is typed. */
export function addressFor(name: string): string {
  return `${hashOf(name.trim().normalize('NFKC').toLowerCase())}@staff.invalid`;
}

function stamped(): Record<'id' | 'createdAt' | 'updatedAt', string> {
  const now = new Date().toISOString();
  return { id: randomUUID(), createdAt: now, updatedAt: now };
}

/** The id of the account of this name, which is made if there is none. */
export async function ensureAccount(db: Db, name: string): Promise<string> {
  const email = addressFor(name);
  const found = await db.selectFrom('accounts').selectAll().where('email', '=', email).executeTakeFirst();
  if (found && found.name !== name)
    throw new UnlitError('bad-input', `${quote(found.name)} already signs in by that name.`, 'Use another.');
  if (found) return found.id;
  const account = { ...stamped(), name, email, emailVerified: 0 };
  await db.insertInto('accounts').values(account).execute();
  return account.id;
}

/** Ends the password, and all that was set up with it. */
async function endAccess(db: Db, name: string): Promise<void> {
  const own = db.selectFrom('accounts').select('id').where('name', '=', name);
  for (const table of ['sessions', 'credentials'] as const)
    await db.deleteFrom(table).where('userId', 'in', own).execute();
  await db.deleteFrom('staff_push').where('name', '=', name).execute();
}

export async function replacePassword(db: Db, name: string, hash: string): Promise<void> {
  const userId = await ensureAccount(db, name);
  await endAccess(db, name);
  await db
    .insertInto('credentials')
    .values({ ...stamped(), userId, accountId: userId, providerId: 'credential', password: hash })
    .execute();
}

export async function removeAccount(db: Db, name: string): Promise<void> {
  await endAccess(db, name);
  for (const table of ['staff_links', 'accounts'] as const)
    await db.deleteFrom(table).where('name', '=', name).execute();
}

export async function namesWithPasswords(db: Db): Promise<string[]> {
  const rows = await db
    .selectFrom('accounts')
    .innerJoin('credentials', 'userId', 'accounts.id')
    .select('name')
    .execute();
  return rows.map(({ name }) => name);
}

/** An admin with only a token cannot open the dashboard, and does not count. */
export async function hasAdmin(db: Db): Promise<boolean> {
  const admin = await db
    .selectFrom('staff')
    .innerJoin('accounts', 'accounts.name', 'staff.name')
    .leftJoin('credentials', 'userId', 'accounts.id')
    .leftJoin('staff_links', 'staff_links.name', 'staff.name')
    .select('role')
    .where('role', '=', 'admin')
    .where((is) => is.or([is('password', 'is not', null), is('kind', '=', 'demo')]))
    .executeTakeFirst();
  return admin !== undefined;
}
