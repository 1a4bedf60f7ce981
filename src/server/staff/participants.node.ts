import { z } from 'zod';
import { personText } from '../../store/export/writing.node.ts';
import { erase, withdraw } from '../../store/leaving.node.ts';
import { hashOf } from '../../store/secrets.node.ts';
import { newCode } from '../../trial/codes.ts';
import { blindingOf } from '../monitoring/blinding.node.ts';
import { standing, standingsOf } from '../monitoring/standing.node.ts';
import { auditCall, ONE_PERSON, subjectOf } from '../monitoring/subject.node.ts';
import { route } from '../route.ts';
import { download } from '../streaming.node.ts';

export const participantRoutes = [
  route({
    method: 'get',
    path: '/api/studies/{study}/participants',
    summary: 'Everyone’s phase, and who has gone silent. Audited',
    access: 'analyst',
    returns: z.array(standing),
    async handle(call) {
      await auditCall(call, 'view participants');
      return (await standingsOf(call.store.db, call.params.study, call.now())).map(({ summary }) => summary);
    },
  }),
  route({
    method: 'get',
    path: ONE_PERSON,
    summary: 'Everything held of one person, less assignments and outcomes while you are blinded. Audited',
    access: 'coordinator',
    returns: ['application/json'],
    async handle(call) {
      const person = await subjectOf(call);
      await auditCall(call, 'view');
      return download(
        personText(call.store, person, await blindingOf(call)),
        `${person.id}.json`,
        'application/json',
      );
    },
  }),
  route({
    method: 'post',
    path: `${ONE_PERSON}/recovery-code`,
    summary: 'For a lost phone: end all the person’s access, and make a code for /app/#recover=code. Audited',
    access: 'coordinator',
    returns: z.object({ recoveryCode: z.string() }),
    async handle(call) {
      const [{ id }, recoveryCode] = [await subjectOf(call), newCode()];
      await call.store.db.transaction().execute(async (db) => {
        await db
          .updateTable('participants')
          .set({ recovery_hash: hashOf(recoveryCode), push: null })
          .where('id', '=', id)
          .execute();
        for (const table of ['devices', 'loggers'] as const)
          await db.deleteFrom(table).where('participant', '=', id).execute();
        await auditCall(call, 'reissue access', db);
      });
      return { recoveryCode };
    },
  }),
  route({
    method: 'post',
    path: `${ONE_PERSON}/withdraw`,
    summary: 'Withdraw a person. Audited',
    access: 'coordinator',
    handle: async (call) => withdraw(call.store, await subjectOf(call), call.caller.name, call.now()),
  }),
  route({
    method: 'delete',
    path: ONE_PERSON,
    summary: 'Erase a person. Audited, without their id',
    access: 'coordinator',
    handle: async (call) => erase(call.store, await subjectOf(call), call.caller.name, call.now()),
  }),
];
