import { z } from 'zod';
import { DAY } from '../../core/time.ts';
import { audit } from '../../store/audit.node.ts';
import { personText } from '../../store/export/writing.node.ts';
import { erase, withdraw } from '../../store/leaving.node.ts';
import { findPerson, type Person, peopleIn, phaseAt } from '../../store/participants.ts';
import { hashOf } from '../../store/secrets.node.ts';
import type { Db } from '../../store/tables.ts';
import { isBlinded } from '../../store/trials.node.ts';
import { newCode } from '../../trial/codes.ts';
import { PHASES } from '../../trial/phases.ts';
import { Refusal } from '../problems.ts';
import { type Call, route } from '../route.ts';
import { download } from '../streaming.node.ts';

const ONE = '/api/studies/{study}/participants/{participant}';
const SILENT_AFTER = 2 * DAY;

const standing = z.object({
  participant: z.string(),
  phase: z.enum([...PHASES, 'finished', 'withdrawn']),
  joined: z.number(),
  lastReport: z.number().nullable(),
  lastSensors: z.number().nullable(),
  /** What has not come for two days from someone still taking part. Sensors count once they have begun, or Sensor Logger is set up. */
  silent: z.array(z.enum(['reports', 'sensors'])),
  rejected: z.int(),
  /** What was wrong with Sensor Logger's last message. */
  sensorProblem: z.string().nullable(),
});

async function standingOf(db: Db, person: Person, now: number): Promise<z.output<typeof standing>> {
  const { id, joined, withdrawn } = person;
  const found = await db
    .selectNoFrom((query) => {
      const own = <Table extends 'records' | 'chunks' | 'rejections'>(table: Table) =>
        query.selectFrom(table as 'records').where('participant', '=', id);
      return [
        own('records')
          .where('kind', 'in', ['event', 'answers'])
          .select(({ fn }) => fn.max('time').as('time'))
          .as('lastReport'),
        own('chunks')
          .select(({ fn }) => fn.max('time').as('time'))
          .as('lastSensors'),
        own('rejections')
          .select(({ fn }) => fn.countAll().as('count'))
          .as('rejected'),
      ];
    })
    .executeTakeFirstOrThrow();
  const { lastReport, lastSensors } = found;
  const logger = await db.selectFrom('loggers').selectAll().where('participant', '=', id).executeTakeFirst();
  const phase = withdrawn === null ? phaseAt(person, now) : undefined;
  const last = {
    reports: lastReport ?? joined,
    sensors: person.consent.kinds.includes('motion') ? (lastSensors ?? logger?.created ?? now) : now,
  };
  const silent = (['reports', 'sensors'] as const).filter((what) => phase && now - last[what] > SILENT_AFTER);
  return {
    participant: id,
    phase: phase ?? (withdrawn === null ? 'finished' : 'withdrawn'),
    joined,
    lastReport,
    lastSensors,
    silent,
    rejected: Number(found.rejected),
    sensorProblem: logger?.last_problem ?? null,
  };
}

async function subjectOf({ store, params }: Call<'coordinator', undefined>): Promise<Person> {
  const person = await findPerson(store.db, params.participant);
  if (person?.study !== params.study) throw new Refusal('not-found', 'This study has no such participant.');
  return person;
}

export const participantRoutes = [
  route({
    method: 'get',
    path: '/api/studies/{study}/participants',
    summary: 'Everyone’s phase, and who has gone silent. Audited',
    access: 'analyst',
    returns: z.array(standing),
    async handle({ store: { db }, params: { study }, caller, now }) {
      await audit(db, now(), { actor: caller.name, action: 'view participants', study });
      return Promise.all((await peopleIn(db, study)).map((person) => standingOf(db, person, now())));
    },
  }),
  route({
    method: 'get',
    path: ONE,
    summary: 'Everything held of one person. Audited',
    access: 'coordinator',
    returns: ['application/json'],
    async handle(call) {
      const person = await subjectOf(call);
      await audit(call.store.db, call.now(), {
        actor: call.caller.name,
        action: 'view',
        study: person.study,
        participant: person.id,
      });
      const blinded = await isBlinded(call.store.db, person.study, call.caller);
      return download(personText(call.store, person, blinded), `${person.id}.json`, 'application/json');
    },
  }),
  route({
    method: 'post',
    path: `${ONE}/recovery-code`,
    summary: 'For a lost phone: end all the person’s access, and make a code for /app/#recover=code. Audited',
    access: 'coordinator',
    returns: z.object({ recoveryCode: z.string() }),
    async handle(call) {
      const [{ id, study }, recoveryCode] = [await subjectOf(call), newCode()];
      await call.store.db.transaction().execute(async (db) => {
        await db
          .updateTable('participants')
          .set({ recovery_hash: hashOf(recoveryCode), push: null })
          .where('id', '=', id)
          .execute();
        for (const table of ['devices', 'loggers'] as const)
          await db.deleteFrom(table).where('participant', '=', id).execute();
        await audit(db, call.now(), {
          actor: call.caller.name,
          action: 'reissue access',
          study,
          participant: id,
        });
      });
      return { recoveryCode };
    },
  }),
  route({
    method: 'post',
    path: `${ONE}/withdraw`,
    summary: 'Withdraw a person. Audited',
    access: 'coordinator',
    handle: async (call) => withdraw(call.store, await subjectOf(call), call.caller.name, call.now()),
  }),
  route({
    method: 'delete',
    path: ONE,
    summary: 'Erase a person. Audited, without their id',
    access: 'coordinator',
    handle: async (call) => erase(call.store, await subjectOf(call), call.caller.name, call.now()),
  }),
];
