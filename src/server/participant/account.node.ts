import { z } from 'zod';
import { audit } from '../../store/audit.node.ts';
import { sourceFor, tablesOf } from '../../store/export/source.ts';
import { personText } from '../../store/export/writing.node.ts';
import { erase, withdraw } from '../../store/leaving.node.ts';
import { forPeople } from '../../store/locking.ts';
import type { Person } from '../../store/participants.ts';
import type { Store } from '../../store/store.node.ts';
import { consent, participantState, pushSubscription, recoverRequest } from '../contract.ts';
import { route } from '../route.ts';
import { download } from '../streaming.node.ts';
import { checkSubscription } from '../subscriptions.node.ts';
import { checkedConsent, recordConsent } from './consent.node.ts';
import { freshRecoveryHash } from './joining.node.ts';
import { activePerson, stateOf } from './state.node.ts';

const actor = 'participant';

async function rowCounts(store: Store, person: Person): Promise<Record<string, number>> {
  const source = await sourceFor(store, person.study, false);
  const { readings } = await store.db
    .selectFrom('chunks')
    .select(({ fn }) => fn.sum('readings').as('readings'))
    .where('participant', '=', person.id)
    .executeTakeFirstOrThrow();
  const counts: Record<string, number> = { sensors: Number(readings) };
  for (const [name, table] of tablesOf(source)) {
    if (name === 'sensors') continue;
    counts[name] = 0;
    for await (const rows of table.rows(source, person)) counts[name] += rows.length;
  }
  return counts;
}

export const accountRoutes = [
  route({
    method: 'get',
    path: '/api/me',
    summary: 'All that the app shows: protocol, settings, prompts, events and models',
    access: 'participant',
    returns: participantState,
    handle: (call) => stateOf(call, call.caller.id),
  }),
  route({
    method: 'put',
    path: '/api/me/consent',
    summary: 'Consent anew, or to other kinds of data',
    access: 'participant',
    body: consent,
    returns: participantState,
    async handle(call) {
      const { store, caller, body, now } = call;
      await forPeople(store.db, [caller.id], async (db) => {
        const { id, protocol } = await activePerson(db, caller.id);
        await recordConsent(db, id, checkedConsent(body, protocol), now());
      });
      return stateOf(call, caller.id);
    },
  }),
  route({
    method: 'put',
    path: '/api/me/push',
    summary: 'Set where prompts are pushed. There is one such place, so a tab and an app never both ring',
    access: 'participant',
    body: pushSubscription,
    async handle({ store, caller, body, pusher }) {
      checkSubscription(pusher, body);
      await forPeople(store.db, [caller.id], async (db) => {
        const { id } = await activePerson(db, caller.id);
        await db
          .updateTable('participants')
          .set({ push: JSON.stringify(body) })
          .where('id', '=', id)
          .execute();
      });
    },
  }),
  route({
    method: 'post',
    path: '/api/me/recovery-code',
    summary: 'Replace the recovery code',
    access: 'participant',
    body: recoverRequest.pick({ recoveryCode: true }),
    async handle({ store: { db }, caller: { id }, body }) {
      await db
        .updateTable('participants')
        .set({ recovery_hash: await freshRecoveryHash(db, body.recoveryCode, id) })
        .where('id', '=', id)
        .execute();
    },
  }),
  route({
    method: 'get',
    path: '/api/me/summary',
    summary: 'How many rows of each table are held',
    access: 'participant',
    returns: z.record(z.string(), z.int()),
    handle: ({ store, caller }) => rowCounts(store, caller),
  }),
  route({
    method: 'get',
    path: '/api/me/data',
    summary: 'Everything that is held, as one file',
    access: 'participant',
    returns: ['application/json'],
    async handle({ store, caller, now }) {
      await audit(store.db, now(), {
        actor,
        action: 'export own data',
        study: caller.study,
        participant: caller.id,
      });
      return download(personText(store, caller), 'my-data.json', 'application/json');
    },
  }),
  route({
    method: 'post',
    path: '/api/me/withdraw',
    summary: 'Leave the study. What was collected is kept',
    access: 'participant',
    returns: participantState,
    async handle(call) {
      await withdraw(call.store, call.caller, actor, call.now());
      return stateOf(call, call.caller.id);
    },
  }),
  route({
    method: 'delete',
    path: '/api/me/device',
    summary: 'End this device’s token',
    access: 'participant',
    async handle({ store, caller }) {
      await store.db.deleteFrom('devices').where('hash', '=', caller.device).execute();
    },
  }),
  route({
    method: 'delete',
    path: '/api/me',
    summary: 'Erase everything',
    access: 'participant',
    handle: ({ store, caller, now }) => erase(store, caller, actor, now()),
  }),
];
