import { MINUTE } from '../../core/time.ts';
import { forPeople } from '../../store/locking.ts';
import { activeModels, type Deployed } from '../../store/models.node.ts';
import { findPerson, type Person, phaseAt } from '../../store/participants.ts';
import { planPrompts, REPLAN_AFTER } from '../../store/planning.node.ts';
import { eventsOf, recordsOf } from '../../store/records.ts';
import type { Versioned } from '../../store/studies.ts';
import { protocolsOf } from '../../store/studies.ts';
import type { Db } from '../../store/tables.ts';
import { cravingsToShow, placeIn } from '../../trial/answers.ts';
import { mayCollect } from '../../trial/consent.ts';
import type { ParticipantState } from '../contract.ts';
import { Refusal } from '../problems.ts';
import type { Services } from '../route.ts';
import { supportFor } from '../support/state.node.ts';

/** The person as they are inside this transaction, since they may have left while a body was on its way. */
export async function currentPerson(db: Db, id: string, current?: Versioned): Promise<Person> {
  const person = await findPerson(db, id, current);
  if (!person) throw new Refusal('unauthorised', 'This needs a valid token.');
  return person;
}

export async function activePerson(db: Db, id: string, current?: Versioned): Promise<Person> {
  const person = await currentPerson(db, id, current);
  if (person.withdrawn !== null)
    throw new Refusal('withdrawn', 'You have withdrawn, so nothing more is taken.');
  return person;
}

export async function modelsFor(db: Db, person: Person, now: number): Promise<Deployed[]> {
  const phase = person.withdrawn === null ? phaseAt(person, now) : undefined;
  if (!phase) return [];
  return (await activeModels(db, person.study)).filter(({ kind, outputs }) =>
    kind === 'backbone'
      ? mayCollect(person, 'photo_features')
      : kind !== 'risk' && person.protocol.phases[phase].show_risk && outputs.length > 0,
  );
}

async function reportsOf(
  db: Db,
  { id, study, protocol, version }: Person,
): Promise<Pick<ParticipantState, 'events' | 'baseline'>> {
  const answered = await recordsOf(db, id, 'answers');
  const earlier = answered.some((own) => own.protocolVersion !== version) ? await protocolsOf(db, study) : [];
  const places = new Map<string | undefined, string | undefined>();
  const rated = answered.flatMap((own) => {
    const survey = (earlier[own.protocolVersion - 1] ?? protocol).surveys[own.survey];
    places.set(own.event, placeIn(own.answers, survey));
    return cravingsToShow(own, survey, own.time);
  });
  const logged = (await eventsOf(db, id)).map(({ id, time, event, level }) => ({
    id,
    time,
    event,
    level,
    place: places.get(id),
  }));
  return {
    baseline: answered.findLast(({ survey }) => survey === 'baseline')?.answers ?? null,
    events: [...logged, ...rated].sort((a, b) => a.time - b.time),
  };
}

export async function stateOf(
  { store: { db }, pusher, now: clock }: Services,
  id: string,
): Promise<ParticipantState> {
  const [now, person] = [clock(), await currentPerson(db, id)];
  if (person.planned < now - REPLAN_AFTER)
    await forPeople(db, [id], async (transaction) =>
      planPrompts(transaction, await currentPerson(transaction, id), now),
    );
  const { timezone, wakes, sleeps, quitDate, protocol, startDate, consent } = person;
  const prompts = await db
    .selectFrom('prompts')
    .selectAll()
    .where('participant', '=', id)
    .where('expires', '>', now)
    .where('cancelled', '=', 0)
    .orderBy('due')
    .orderBy('id')
    .execute();
  const logger = await db.selectFrom('loggers').selectAll().where('participant', '=', id).executeTakeFirst();
  return {
    now,
    participant: id,
    status: person.withdrawn === null ? 'active' : 'withdrawn',
    protocol,
    protocolVersion: person.version,
    startDate,
    consent,
    settings: { timezone, wakes, sleeps, quitDate, prompts: person.prompts },
    ...(await reportsOf(db, person)),
    prompts: prompts
      .filter(({ survey }) => Object.hasOwn(protocol.surveys, survey))
      .map((own) => ({
        id: own.id,
        survey: own.survey,
        trigger: own.trigger as 'random' | 'scheduled',
        due: own.postponed ?? own.due,
        expires: own.expires,
        answered: own.answer !== null,
        postponeMinutes: own.postponed === null ? own.postpone_minutes : 0,
        since:
          own.decision === null
            ? undefined
            : own.due - (protocol.intervention?.outcome?.window_minutes ?? 0) * MINUTE,
      })),
    support: await supportFor(db, person, now),
    models: Object.fromEntries(
      (await modelsFor(db, person, now)).map(({ kind, id, outputs }) => [
        kind,
        { id, outputs: kind === 'backbone' ? [] : outputs },
      ]),
    ),
    pushKey: pusher.publicKey,
    sensorLogger: logger ? { lastReceived: logger.last_received, lastProblem: logger.last_problem } : null,
  };
}
