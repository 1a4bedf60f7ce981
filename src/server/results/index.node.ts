import { z } from 'zod';
import { audit } from '../../store/audit.node.ts';
import type { Store } from '../../store/store.node.ts';
import { isBlinded, lockData, milestonesOf, setStopped } from '../../store/trials.node.ts';
import { Refusal } from '../problems.ts';
import { type Feature, route, type Services } from '../route.ts';
import { Board } from './board.node.ts';
import type { Conduct } from './conduct.node.ts';
import type { Outcomes } from './figures.node.ts';

const freshness = {
  /** When the figures were worked out. They are null until a large trial's first are ready. */
  time: z.number().nullable(),
  updating: z.boolean(),
};

const trialView = z.object({
  ...freshness,
  figures: z.custom<Conduct>().nullable(),
  amendments: z.array(
    z.object({ time: z.number(), actor: z.string(), change: z.string(), reason: z.string() }),
  ),
});

const outcomesView = z.object({ ...freshness, figures: z.custom<Outcomes>().nullable() });

export type TrialView = z.output<typeof trialView>;
export type OutcomesView = z.output<typeof outcomesView>;

const boards = new WeakMap<Store, Board>();

function boardOf({ store, now, log }: Services): Board {
  const board = boards.get(store) ?? new Board({ store, now, log });
  boards.set(store, board);
  return board;
}

export const results: Feature = {
  routes: [
    route({
      method: 'get',
      path: '/api/studies/{study}/trial',
      summary: 'CONSORT counts, randomisation, delivery and amendments. Nothing in it unblinds',
      access: 'analyst',
      returns: trialView,
      async handle(call) {
        const { study } = call.params;
        const { figures, updating } = await boardOf(call).read(study);
        const amendments = await call.store.db
          .selectFrom('amendments')
          .select(['time', 'actor', 'change', 'reason'])
          .where('study', '=', study)
          .orderBy('time', 'desc')
          .execute();
        return { time: figures?.time ?? null, updating, figures: figures?.conduct ?? null, amendments };
      },
    }),
    route({
      method: 'get',
      path: '/api/studies/{study}/trial/effects',
      summary:
        'The primary analysis and abstinence. Before the data lock, only for the unblinded role, and audited',
      access: 'analyst',
      returns: outcomesView,
      async handle(call) {
        const { store, params, caller, now } = call;
        const { study } = params;
        if (await isBlinded(store.db, study, caller))
          throw new Refusal('forbidden', 'Until the data lock, only the unblinded role may see effects.');
        const { figures, updating } = await boardOf(call).read(study);
        if (figures && (await milestonesOf(store.db, study)).locked === null)
          await audit(store.db, now(), { actor: caller.name, action: 'view effects before the lock', study });
        return { time: figures?.time ?? null, updating, figures: figures?.outcomes ?? null };
      },
    }),
    route({
      method: 'put',
      path: '/api/studies/{study}/trial/stopped',
      summary: 'Stop or resume every prompt of the study',
      access: 'coordinator',
      body: z.strictObject({ stopped: z.boolean() }),
      async handle({ store, params: { study }, body, caller, now, wake }) {
        const change = { actor: caller.name, now: now() };
        await store.db.transaction().execute((db) => setStopped(db, study, body.stopped, change));
        wake('prompts');
      },
    }),
    route({
      method: 'post',
      path: '/api/studies/{study}/trial/lock',
      summary: 'Lock the data, which ends randomisation and blinding for good',
      access: 'admin',
      async handle({ store, params: { study }, caller, now, wake }) {
        await store.db.transaction().execute((db) => lockData(db, study, { actor: caller.name, now: now() }));
        wake('results');
      },
    }),
  ],
  chores(services) {
    const board = boardOf(services);
    return [
      {
        name: 'results',
        isBusy: () => board.isBusy(),
        run: () => board.keepRecent(),
        close: async () => board.close(),
      },
    ];
  },
};
