// Links that let staff in. Like sessions they expire by the real clock, whatever a simulation's says.
import { quote, UnlitError } from '../core/errors.ts';
import { DAY } from '../core/time.ts';
import { newToken } from '../trial/codes.ts';
import { ensureAccount, hasAdmin } from './accounts.node.ts';
import { audit } from './audit.node.ts';
import { hashOf } from './secrets.node.ts';
import { COMMAND_LINE, grantsOf } from './staff.node.ts';
import { protocolOf } from './studies.ts';
import type { Db, Tables } from './tables.ts';
import type { Change } from './trials.node.ts';

export type Link = Tables['staff_links'];

const LIFETIMES = { 'first-admin': DAY, password: 3 * DAY, demo: null };

/** Returns its path, and ends the earlier one of its kind. After the #, the secret reaches no proxy's log. */
async function issue(db: Db, kind: Link['kind'], name: string, issuer: string): Promise<string> {
  const [secret, lifetime] = [newToken(), LIFETIMES[kind]];
  await db.deleteFrom('staff_links').where('name', '=', name).where('kind', '=', kind).execute();
  await db
    .insertInto('staff_links')
    .values({ hash: hashOf(secret), kind, name, issuer, expires: lifetime && Date.now() + lifetime })
    .execute();
  return `/dashboard/#/link/${secret}`;
}

async function isAllSimulated(db: Db): Promise<boolean> {
  const studies = await db.selectFrom('studies').select('id').execute();
  const current = await Promise.all(studies.map(({ id }) => protocolOf(db, id)));
  return current.length > 0 && current.every((own) => own?.protocol.simulated);
}

export async function issueFirstAdminLink(db: Db): Promise<string | undefined> {
  return (await hasAdmin(db)) ? undefined : issue(db, 'first-admin', '', COMMAND_LINE);
}

/** For a newcomer or a forgotten password. `db` is a transaction. */
export async function issuePasswordLink(db: Db, name: string, { actor, now }: Change): Promise<string> {
  if ((await grantsOf(db, name)).length === 0)
    throw new UnlitError(
      'bad-input',
      `${quote(name)} has no role.`,
      'Check the spelling, or give them one first.',
    );
  await ensureAccount(db, name);
  await audit(db, now, { actor, action: `make a password link for ${name}` });
  return issue(db, 'password', name, actor);
}

/** `db` is a transaction. */
export async function issueDemoLink(db: Db, name: string): Promise<string> {
  if (!(await isAllSimulated(db)))
    throw new UnlitError(
      'bad-input',
      'A link that needs no password is only for a folder whose studies are all simulated.',
      'Use `unlit password` here.',
    );
  await ensureAccount(db, name);
  return issue(db, 'demo', name, COMMAND_LINE);
}

/** Whether someone can sign in here without a password. */
export async function isDemo(db: Db): Promise<boolean> {
  return (await db.selectFrom('staff_links').select('hash').where('kind', '=', 'demo').execute()).length > 0;
}

/** Undefined unless it can be used now. */
export async function findLink(db: Db, secret: string): Promise<Link | undefined> {
  const link = await db
    .selectFrom('staff_links')
    .selectAll()
    .where('hash', '=', hashOf(secret))
    .executeTakeFirst();
  if (!link || (link.expires !== null && link.expires <= Date.now())) return undefined;
  if (link.kind === 'first-admin' && (await hasAdmin(db))) return undefined;
  return link.kind === 'demo' && !(await isAllSimulated(db)) ? undefined : link;
}
