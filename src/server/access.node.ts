import { findPerson } from '../store/participants.ts';
import { hashOf } from '../store/secrets.node.ts';
import { grantsOf, type Holder, holderOf, isUnblinded, rankOf } from '../store/staff.node.ts';
import { type Db, RANKS, type Rank } from '../store/tables.ts';
import { Refusal } from './problems.ts';
import type { Access, Callers, Staff } from './route.ts';

function unknown(): never {
  throw new Refusal('unauthorised', 'This needs a valid token.');
}

async function staffFor(
  db: Db,
  { name, grants }: Holder,
  least: Rank,
  study: string | undefined,
): Promise<Staff> {
  const role = rankOf(grants, study);
  if (!role) throw new Refusal('forbidden', 'This is not your study.');
  if (RANKS.indexOf(role) < RANKS.indexOf(least))
    throw new Refusal('forbidden', `This needs the role ${least}.`);
  const staff = { name, role, grants, unblinded: isUnblinded(grants, study) };
  if (study === undefined) return staff;
  if (await db.selectFrom('studies').select('id').where('id', '=', study).executeTakeFirst()) return staff;
  throw new Refusal('not-found', 'There is no such study.');
}

/** Each kind of token opens only its own kind of route. */
export async function callerFor(
  db: Db,
  access: Access,
  token: string,
  study?: string,
): Promise<Callers[Access]> {
  const hash = hashOf(token);
  if (access === 'public') return undefined;
  if (access === 'participant') {
    const device =
      (await db.selectFrom('devices').select('participant').where('hash', '=', hash).executeTakeFirst()) ??
      unknown();
    return { ...((await findPerson(db, device.participant)) ?? unknown()), device: hash };
  }
  if (access === 'logger') {
    const { participant, source } =
      (await db.selectFrom('loggers').selectAll().where('hash', '=', hash).executeTakeFirst()) ?? unknown();
    return { ...((await findPerson(db, participant)) ?? unknown()), source };
  }
  return staffFor(db, (await holderOf(db, hash)) ?? unknown(), access, study);
}

/** Whoever is signed in to the dashboard has all the roles of their name. */
export async function signedInStaff(
  db: Db,
  name: string | undefined,
  least: Rank,
  study?: string,
): Promise<Staff> {
  if (name === undefined) throw new Refusal('unauthorised', 'Sign in, or give a valid token.');
  return staffFor(db, { name, grants: await grantsOf(db, name) }, least, study);
}
