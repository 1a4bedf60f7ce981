import { z } from 'zod';
import { createInvitations, MOST_INVITATIONS } from '../../store/invitations.node.ts';
import { rankOf } from '../../store/staff.node.ts';
import { route } from '../route.ts';

const model = z.object({
  id: z.string(),
  kind: z.string(),
  active: z.boolean(),
  /** How many people who may be in its training data have since been erased. Retrain it if any. */
  erasedSince: z.int(),
});

export const studyRoutes = [
  route({
    method: 'get',
    path: '/api/studies',
    summary: 'Your studies, with their counts and models',
    access: 'analyst',
    returns: z.array(
      z.object({
        id: z.string(),
        protocolVersion: z.int(),
        enrolled: z.int(),
        withdrawn: z.int(),
        erased: z.int(),
        models: z.array(model),
      }),
    ),
    async handle({ store: { db }, caller }) {
      const studies = await db.selectFrom('studies').selectAll().orderBy('id').execute();
      const own = studies.filter(({ id }) => rankOf(caller.grants, id));
      return Promise.all(
        own.map(async ({ id, version, erased }) => {
          const people = await db
            .selectFrom('participants')
            .select('withdrawn')
            .where('study', '=', id)
            .execute();
          const models = await db
            .selectFrom('models')
            .selectAll()
            .where('study', '=', id)
            .orderBy('created')
            .execute();
          return {
            id,
            protocolVersion: version,
            enrolled: people.length + erased,
            withdrawn: people.filter(({ withdrawn }) => withdrawn !== null).length,
            erased,
            models: models.map(({ id, kind, active, erased_since }) => ({
              id,
              kind,
              active: active === 1,
              erasedSince: erased_since,
            })),
          };
        }),
      );
    },
  }),
  route({
    method: 'post',
    path: '/api/studies/{study}/invitations',
    summary: 'Make single-use invitation codes, for links of the form /app/#join=code',
    access: 'coordinator',
    body: z.object({ count: z.int().min(1).max(MOST_INVITATIONS) }),
    returns: z.object({ codes: z.array(z.string()) }),
    handle: async ({ store, params, body, caller, now }) => ({
      codes: await createInvitations(store.db, params.study, body.count, caller.name, now()),
    }),
  }),
];
