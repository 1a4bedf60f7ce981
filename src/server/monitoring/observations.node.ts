import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { DAY, isoTime, MINUTE } from '../../core/time.ts';
import type { Person } from '../../store/participants.ts';
import type { Db, Tables } from '../../store/tables.ts';
import { milestonesOf } from '../../store/trials.node.ts';
import { explanation, type Observation, observation } from '../../trial/observations.ts';
import { Refusal } from '../problems.ts';
import { type Call, route } from '../route.ts';
import { auditCall, ONE_PERSON, subjectOf } from './subject.node.ts';

type Row = Tables['observations'];

/** Screening may come before joining. An earlier date is a slip in the year or month. */
const DAYS_BEFORE_JOINING = 30;
const MOST_AHEAD = 5 * MINUTE;

export const observed = z.object({
  id: z.string(),
  actor: z.string(),
  /** Of a payment. */
  currency: z.string().optional(),
  entry: observation,
});
export type Observed = z.output<typeof observed>;

export const correction = z.object({
  time: z.number(),
  actor: z.string(),
  reason: z.string(),
  removed: z.boolean(),
  former: observed,
});

function viewOf({ id, actor, kind, time, value, body }: Row, { clock }: Person): Observed {
  const { currency, ...details } = JSON.parse(body);
  const at = isoTime(clock.wall(time)).slice(0, 16);
  return { id, actor, currency, entry: { ...details, kind, at, value: value ?? undefined } };
}

/** The newest first. */
export async function observationsOf(
  db: Db,
  person: Person,
): Promise<{ observations: Observed[]; corrections: z.output<typeof correction>[] }> {
  const [rows, corrections] = [
    await db
      .selectFrom('observations')
      .selectAll()
      .where('participant', '=', person.id)
      .orderBy('time', 'desc')
      .orderBy('id', 'desc')
      .execute(),
    await db
      .selectFrom('corrections')
      .selectAll()
      .where('participant', '=', person.id)
      .orderBy('time', 'desc')
      .orderBy('id', 'desc')
      .execute(),
  ];
  return {
    observations: rows.map((row) => viewOf(row, person)),
    corrections: corrections.map(({ time, actor, reason, removed, former }) => ({
      time,
      actor,
      reason,
      removed: removed === 1,
      former: viewOf(JSON.parse(former), person),
    })),
  };
}

function columnsOf(entry: Observation, person: Person, now: number, former?: Row) {
  const { kind, at, value, ...details } = { value: null, ...entry };
  const time = person.clock.instant(Date.parse(`${at}Z`));
  if (time > now + MOST_AHEAD)
    throw new Refusal('bad-request', 'That time has not yet come where the participant is.');
  if (time < person.joined - DAYS_BEFORE_JOINING * DAY)
    throw new Refusal('bad-request', `That is more than ${DAYS_BEFORE_JOINING} days before they joined.`);
  const { currency } = former ? JSON.parse(former.body) : person.protocol;
  return { kind, time, value, body: JSON.stringify(kind === 'payment' ? { ...details, currency } : details) };
}

async function checkUnlocked(db: Db, { study }: Person, kind: Row['kind']): Promise<void> {
  if (kind === 'carbon_monoxide' && (await milestonesOf(db, study)).locked !== null)
    throw new Refusal('conflict', 'The data is locked, and carbon monoxide readings are outcomes.');
}

function find(db: Db, { id: participant }: Person, id: string): Promise<Row | undefined> {
  return db
    .selectFrom('observations')
    .selectAll()
    .where('participant', '=', participant)
    .where('id', '=', id)
    .executeTakeFirst();
}

/** With no `entry` it is removed. */
async function correct(
  db: Db,
  call: Call<'coordinator', { reason: string; entry?: Observation }>,
): Promise<void> {
  const [person, { reason, entry }, now] = [await subjectOf(call, db), call.body, call.now()];
  const former = await find(db, person, call.params.observation);
  if (!former) throw new Refusal('not-found', 'There is no such entry. Someone may have removed it.');
  if (entry && entry.kind !== former.kind)
    throw new Refusal('bad-request', 'An entry cannot change its kind.');
  await checkUnlocked(db, person, former.kind);
  const [{ participant, id }, actor] = [former, call.caller.name];
  await db.deleteFrom('observations').where('participant', '=', participant).where('id', '=', id).execute();
  if (entry)
    await db
      .insertInto('observations')
      .values({ ...former, ...columnsOf(entry, person, now, former) })
      .execute();
  const change = { time: now, actor, reason, removed: Number(!entry), former: JSON.stringify(former) };
  await db
    .insertInto('corrections')
    .values({ ...change, participant, id: randomUUID(), observation: id })
    .execute();
  await auditCall(call, entry ? 'correct observation' : 'remove observation', db);
}

export const observationRoutes = [
  route({
    method: 'post',
    path: `${ONE_PERSON}/observations`,
    summary:
      'Record a carbon monoxide reading, an adverse event or a payment. A repeated id changes nothing. Audited',
    access: 'coordinator',
    body: z.object({
      id: z
        .string()
        .regex(/^[\w-]{8,64}$/)
        .optional(),
      entry: observation,
    }),
    returns: z.object({ id: z.string() }),
    handle: (call) =>
      call.store.db.transaction().execute(async (db) => {
        const [person, { id = randomUUID(), entry }, now] = [
          await subjectOf(call, db),
          call.body,
          call.now(),
        ];
        if (await find(db, person, id)) return { id };
        await checkUnlocked(db, person, entry.kind);
        await db
          .insertInto('observations')
          .values({
            ...columnsOf(entry, person, now),
            participant: person.id,
            id,
            entered: now,
            actor: call.caller.name,
          })
          .execute();
        // Not its kind: the log outlives erasure, and admins of every study read it.
        await auditCall(call, 'record observation', db);
        return { id };
      }),
  }),
  route({
    method: 'post',
    path: `${ONE_PERSON}/observations/{observation}/corrections`,
    summary: 'Correct one or, with no entry, remove it. What it said before is kept. Audited',
    access: 'coordinator',
    body: z.strictObject({ reason: explanation, entry: observation.optional() }),
    handle: (call) => call.store.db.transaction().execute((db) => correct(db, call)),
  }),
];
