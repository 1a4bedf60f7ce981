import { renderSVG } from 'uqr';
import { z } from 'zod';
import { UnlitError } from '../../core/errors.ts';
import { parseOptions } from '../../core/options.ts';
import { checkWritable, writeFolder } from '../../core/output.node.ts';
import type { RunHooks } from '../../core/progress.ts';
import { createInvitations, MOST_INVITATIONS } from '../../store/invitations.node.ts';
import { dataOptions, publicUrl } from '../../store/options.ts';
import { hashOf } from '../../store/secrets.node.ts';
import { COMMAND_LINE, checkName, grantList, setGrants, setRole } from '../../store/staff.node.ts';
import { issueDemoLink, issuePasswordLink } from '../../store/staff-links.node.ts';
import { withStore } from '../../store/store.node.ts';
import { chooseStudy } from '../../store/studies.ts';
import { ROLES } from '../../store/tables.ts';
import { splitHooks } from '../hooks.ts';
import { inStudy } from './in-study.node.ts';

const inviteOptions = dataOptions.extend({
  count: z.int().min(1).max(MOST_INVITATIONS).default(1),
  /** Where phones reach the server. */
  url: publicUrl.default('http://localhost:8080'),
  /** A folder to write each invitation's QR code to. */
  qr: z.string().min(1).optional(),
});

const staffOptions = dataOptions.extend({
  role: z.enum([...ROLES, 'none'], { error: `Use ${ROLES.join(', ')} or none` }),
});

const linkOptions = inviteOptions.pick({ data: true, database: true, objects: true, url: true });
const demoOptions = linkOptions.extend({ roles: grantList.min(1) });

export type LinkOptions = z.input<typeof linkOptions>;
export type DemoLinkOptions = z.input<typeof demoOptions>;
export type InviteOptions = z.input<typeof inviteOptions> & RunHooks;
export type StaffOptions = z.input<typeof staffOptions> & RunHooks;

/** Links that each enrol one person. They cannot be shown again. */
export async function invite(options: InviteOptions = {}): Promise<string[]> {
  const { count, url, qr, ...where } = parseOptions(inviteOptions, splitHooks(options)[1]);
  if (qr) await checkWritable(qr);
  const codes = await inStudy(where, ({ db }, study) =>
    createInvitations(db, study, count, COMMAND_LINE, Date.now()),
  );
  // After the #, a code reaches no proxy's log.
  const links = codes.map((code) => `${url}/app/#join=${code}`);
  if (qr)
    await writeFolder(
      qr,
      Object.fromEntries(
        links.map((link, i) => [
          `invitation-${hashOf(codes[i]).slice(0, 8)}.svg`,
          renderSVG(link, { ecc: 'M', border: 4 }),
        ]),
      ),
    );
  return links;
}

/**
 * Gives a member of staff a role in a study, or as admin in all, and returns their new token. Their earlier one
 * for it ends. The role `none` ends their access to that study or, with no study named, to all.
 */
export async function setStaff(name: string, options: StaffOptions): Promise<string | undefined> {
  const { study: named, role, ...where } = parseOptions(staffOptions, splitHooks(options)[1]);
  if (role === 'admin' && named)
    throw new UnlitError('usage', 'An admin has every study.', 'Leave out --study.');
  checkName(name);
  return withStore(where, (store) =>
    store.db.transaction().execute(async (db) => {
      const study = role === 'admin' || (role === 'none' && !named) ? null : await chooseStudy(db, named);
      return setRole(db, name, { role, study }, { actor: COMMAND_LINE, now: Date.now() });
    }),
  );
}

/** A link, good once and for three days, at which a member of staff chooses their password for the dashboard. */
export async function passwordLink(name: string, options: LinkOptions = {}): Promise<string> {
  const { url, ...where } = parseOptions(linkOptions, options);
  const change = { actor: COMMAND_LINE, now: Date.now() };
  return (
    url +
    (await withStore(where, ({ db }) =>
      db.transaction().execute((own) => issuePasswordLink(own, name, change)),
    ))
  );
}

/**
 * Gives `name` exactly these roles, and returns a link that signs them in with no password until the next such link
 * is made. Every study in the folder must be simulated, and no real one can be added afterwards.
 */
export async function demoLink(name: string, options: DemoLinkOptions): Promise<string> {
  const { url, roles, ...where } = parseOptions(demoOptions, options);
  checkName(name);
  return withStore(where, (store) =>
    store.db.transaction().execute(async (db) => {
      for (const { study } of roles) if (study !== null) await chooseStudy(db, study);
      await setGrants(db, name, roles, { actor: COMMAND_LINE, now: Date.now() });
      return url + (await issueDemoLink(db, name));
    }),
  );
}
