import { z } from 'zod';
import { addressFor, ensureAccount, replacePassword } from '../../store/accounts.node.ts';
import { audit } from '../../store/audit.node.ts';
import { LINK_KINDS } from '../../store/schema/accounts.ts';
import { addRole, checkName, grantsOf, rankOf } from '../../store/staff.node.ts';
import { findLink, type Link } from '../../store/staff-links.node.ts';
import type { Db } from '../../store/tables.ts';
import { Refusal, refuseIfTheirs } from '../problems.ts';
import { route } from '../route.ts';
import { refuseOtherSites } from './sessions.node.ts';

const typed = z.string().max(128, 'Use at most 128 characters');
const newPassword = typed.min(12, 'Use at least 12 characters');
const linkOffer = z.object({ kind: z.enum(LINK_KINDS), name: z.string() });

export type LinkOffer = z.output<typeof linkOffer>;

async function usableLink(db: Db, secret: string): Promise<Link> {
  const link = await findLink(db, secret);
  if (!link) throw new Refusal('not-found', 'This link has been used, or has expired.');
  return link;
}

/** Spends the link on a password, and returns the account. `db` is a transaction. */
async function redeem(db: Db, link: Link, chosenName: string, hash: string, now: number): Promise<string> {
  const name = link.name || chosenName;
  checkName(name);
  if (link.kind === 'first-admin' && rankOf(await grantsOf(db, name)) !== 'admin')
    await addRole(db, name, { role: 'admin', study: null }, { actor: name, now });
  await db.deleteFrom('staff_links').where('hash', '=', link.hash).execute();
  await replacePassword(db, name, hash);
  await audit(db, now, { actor: name, action: 'choose a password by a link' });
  return ensureAccount(db, name);
}

export const signingInRoutes = [
  route({
    method: 'post',
    path: '/api/staff/link',
    summary: 'What a staff link is for, without using it up',
    access: 'public',
    body: z.object({ secret: typed }),
    returns: linkOffer,
    async handle({ store, body }) {
      const { kind, name } = await usableLink(store.db, body.secret);
      return { kind, name };
    },
  }),
  route({
    method: 'put',
    path: '/api/staff/link',
    summary: 'Choose a password by a staff link, and sign in. The first admin also gives a name. Audited',
    access: 'public',
    body: z.object({ secret: typed, name: typed.trim().default(''), password: newPassword.optional() }),
    async handle({ store: { db }, body: { secret, name, password }, request, sessions, now }) {
      refuseOtherSites(request);
      const link = await usableLink(db, secret);
      if (link.kind === 'demo') return sessions.admit(request, await ensureAccount(db, link.name));
      if (!password) throw new Refusal('bad-request', 'Choose a password.');
      const hash = await sessions.hash(password);
      const account = await db
        .transaction()
        // Someone else may have used it while the password was hashed.
        .execute(async (own) => redeem(own, await usableLink(own, secret), name, hash, now()))
        .catch(refuseIfTheirs);
      return sessions.admit(request, account);
    },
  }),
  route({
    method: 'post',
    path: '/api/staff/session',
    summary: 'Sign in to the dashboard, for 12 hours. Audited',
    access: 'public',
    body: z.object({ name: typed, password: typed }),
    async handle(call) {
      const {
        store: { db },
        body,
      } = call;
      refuseOtherSites(call.request);
      const response = await call.sessions.signIn(call, body.name, body.password);
      const { name } = await db
        .selectFrom('accounts')
        .select('name')
        .where('email', '=', addressFor(body.name))
        .executeTakeFirstOrThrow();
      await audit(db, call.now(), { actor: name, action: 'sign in' });
      return response;
    },
  }),
  route({
    method: 'delete',
    path: '/api/staff/session',
    summary: 'Sign out',
    access: 'public',
    async handle({ request, sessions }) {
      refuseOtherSites(request);
      return sessions.signOut(request);
    },
  }),
  route({
    method: 'put',
    path: '/api/staff/me/password',
    summary: 'Change your password, which signs you out everywhere else. It needs a session. Audited',
    access: 'analyst',
    body: z.object({ current: typed, password: newPassword }),
    async handle(call) {
      const { store, caller, body, sessions } = call;
      // Or a token could lend its name, and its allowance of guesses, to someone else's cookie.
      if ((await sessions.nameOf(call.request)) !== caller.name)
        throw new Refusal('bad-request', 'Sign in to change your password.');
      const response = await sessions.changePassword(call, caller.name, body.current, body.password);
      await audit(store.db, call.now(), { actor: caller.name, action: 'change password' });
      return response;
    },
  }),
];
