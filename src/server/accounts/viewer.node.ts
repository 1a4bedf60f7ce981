// What the dashboard's frame needs to know of the person looking, and of the study that they have open.

import { z } from 'zod';
import { namesWithPasswords } from '../../store/accounts.node.ts';
import { rankOf } from '../../store/staff.node.ts';
import { isDemo } from '../../store/staff-links.node.ts';
import { currentProtocol } from '../../store/studies.ts';
import { RANKS } from '../../store/tables.ts';
import { isBlinded, milestonesOf } from '../../store/trials.node.ts';
import type { Protocol } from '../../trial/protocol.ts';
import { route } from '../route.ts';

const viewer = z.object({
  name: z.string(),
  isAdmin: z.boolean(),
  hasPassword: z.boolean(),
  /** Whether this server takes only simulated studies. */
  isDemo: z.boolean(),
  /** Where phones reach the server, if it was told. */
  publicUrl: z.string().optional(),
  pushKey: z.string(),
  studies: z.array(z.object({ id: z.string(), title: z.string() })),
});

const studyView = z.object({
  id: z.string(),
  version: z.int(),
  protocol: z.custom<Protocol>(),
  role: z.enum(RANKS),
  /** Whether the viewer is named to see assignments with outcomes before the data lock. */
  unblinded: z.boolean(),
  /** Whether those are kept from the viewer now. */
  blinded: z.boolean(),
  frozen: z.number().nullable(),
  stopped: z.number().nullable(),
  locked: z.number().nullable(),
  /** By the server's clock. */
  now: z.number(),
});

export type Viewer = z.output<typeof viewer>;
export type StudyView = z.output<typeof studyView>;

export const viewerRoutes = [
  route({
    method: 'get',
    path: '/api/staff/me',
    summary: 'Your name and your studies',
    access: 'analyst',
    returns: viewer,
    async handle({ store: { db }, caller: { name, role, grants }, publicUrl, pusher }) {
      const all = await db.selectFrom('studies').select('id').orderBy('id').execute();
      const studies = all
        .filter(({ id }) => rankOf(grants, id))
        .map(async ({ id }) => ({ id, title: (await currentProtocol(db, id)).protocol.title }));
      return {
        name,
        isAdmin: role === 'admin',
        hasPassword: (await namesWithPasswords(db)).includes(name),
        isDemo: await isDemo(db),
        publicUrl,
        pushKey: pusher.publicKey,
        studies: await Promise.all(studies),
      };
    },
  }),
  route({
    method: 'get',
    path: '/api/studies/{study}',
    summary: 'A study’s protocol and milestones, and your role in it',
    access: 'analyst',
    returns: studyView,
    handle: async ({ store: { db }, params: { study }, caller, now }) => ({
      id: study,
      ...(await currentProtocol(db, study)),
      role: caller.role,
      unblinded: caller.unblinded,
      blinded: await isBlinded(db, study, caller),
      ...(await milestonesOf(db, study)),
      now: now(),
    }),
  }),
];
