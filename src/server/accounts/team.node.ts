import { z } from 'zod';
import { namesWithPasswords } from '../../store/accounts.node.ts';
import { checkName, grantList, grantsOf, rankOf, setGrants } from '../../store/staff.node.ts';
import { issuePasswordLink } from '../../store/staff-links.node.ts';
import type { Db } from '../../store/tables.ts';
import { Refusal } from '../problems.ts';
import { route } from '../route.ts';

const member = z.object({
  name: z.string(),
  grants: grantList,
  hasPassword: z.boolean(),
  /** When their unused password link expires. */
  linkExpires: z.number().nullable(),
});
const link = z.object({ path: z.string() });
// A name goes in the body, since it may be anything, even two dots.
const named = z.object({ name: z.string().trim() });
const withRoles = named.extend({ grants: grantList.max(1000) });

export type Member = z.output<typeof member>;

async function checkStudies(db: Db, grants: Member['grants']): Promise<void> {
  const ids = (await db.selectFrom('studies').select('id').execute()).map(({ id }) => id);
  if (grants.some(({ study }) => study !== null && !ids.includes(study)))
    throw new Refusal('not-found', 'There is no such study.');
}

export const teamRoutes = [
  route({
    method: 'get',
    path: '/api/staff',
    summary: 'Everyone who has a role',
    access: 'admin',
    returns: z.array(member),
    async handle({ store: { db } }) {
      const rows = await db
        .selectFrom('staff')
        .select(['name', 'role', 'study'])
        .orderBy('name')
        .orderBy('study', (by) => by.nullsFirst())
        .execute();
      const links = await db
        .selectFrom('staff_links')
        .selectAll()
        .where('expires', '>', Date.now())
        .execute();
      const withPasswords = await namesWithPasswords(db);
      return [...new Set(rows.map(({ name }) => name))].map((name) => ({
        name,
        grants: rows.filter((row) => row.name === name).map(({ role, study }) => ({ role, study })),
        hasPassword: withPasswords.includes(name),
        linkExpires: links.find((own) => own.name === name)?.expires ?? null,
      }));
    },
  }),
  route({
    method: 'post',
    path: '/api/staff',
    summary: 'Add a member of staff, and make the link at which they choose a password. Audited',
    access: 'admin',
    body: withRoles,
    returns: link,
    handle: ({ store, body: { name, grants }, caller, now }) =>
      store.db.transaction().execute(async (db) => {
        checkName(name);
        if (grants.length === 0) throw new Refusal('bad-request', 'Give them a role in at least one study.');
        if (rankOf(await grantsOf(db, name))) throw new Refusal('conflict', 'Someone already has that name.');
        await checkStudies(db, grants);
        const change = { actor: caller.name, now: now() };
        await setGrants(db, name, grants, change);
        return { path: await issuePasswordLink(db, name, change) };
      }),
  }),
  route({
    method: 'put',
    path: '/api/staff',
    summary: 'Replace someone’s roles. With none, their account, tokens and alerts end. Audited',
    access: 'admin',
    body: withRoles,
    handle: ({ store, body: { name, grants }, caller, now }) =>
      store.db.transaction().execute(async (db) => {
        if (!rankOf(await grantsOf(db, name))) throw new Refusal('not-found', 'Nobody has that name.');
        if (name === caller.name && rankOf(grants) !== 'admin')
          throw new Refusal(
            'conflict',
            'Only another admin can end your role as admin, so that one always remains.',
          );
        await checkStudies(db, grants);
        await setGrants(db, name, grants, { actor: caller.name, now: now() });
      }),
  }),
  route({
    method: 'post',
    path: '/api/staff/password-link',
    summary: 'Make a link, good once and for three days, at which someone chooses a new password. Audited',
    access: 'admin',
    body: named,
    returns: link,
    handle: ({ store, body, caller, now }) =>
      store.db.transaction().execute(async (db) => ({
        path: await issuePasswordLink(db, body.name, { actor: caller.name, now: now() }),
      })),
  }),
];
