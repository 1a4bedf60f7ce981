import { z } from 'zod';
import { audit } from '../../store/audit.node.ts';
import { EXPORT_TABLES, sourceFor, tablesOf, tableText } from '../../store/export/writing.node.ts';
import { createInvitations, MOST_INVITATIONS } from '../../store/invitations.node.ts';
import { peopleIn } from '../../store/participants.ts';
import { rankOf } from '../../store/staff.node.ts';
import { isBlinded } from '../../store/trials.node.ts';
import { Refusal } from '../problems.ts';
import { route } from '../route.ts';
import { download } from '../streaming.node.ts';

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
  route({
    method: 'get',
    path: '/api/studies/{study}/tables/{table}',
    summary: `One table of the export: ${Object.keys(EXPORT_TABLES).join(', ')}. Audited`,
    access: 'analyst',
    returns: ['text/csv', 'application/jsonl'],
    async handle({ store, params: { study, table: name }, caller, now }) {
      const source = await sourceFor(store, study, await isBlinded(store.db, study, caller));
      const table = tablesOf(source).get(name);
      if (!table && tablesOf({ ...source, blinded: false }).has(name))
        throw new Refusal('forbidden', 'Until the data lock, only the unblinded role may have this table.');
      if (!table) throw new Refusal('not-found', 'There is no such table.');
      await audit(store.db, now(), { actor: caller.name, action: `export ${name}`, study });
      const text = tableText(table, source, await peopleIn(store.db, study));
      return download(
        text,
        table.file.replace('log/', ''),
        table.file.endsWith('.csv') ? 'text/csv' : 'application/jsonl',
      );
    },
  }),
];
