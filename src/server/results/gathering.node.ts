// Reads a trial from the database, a person at a time.
import { setImmediate } from 'node:timers/promises';
import { type Person, peopleIn } from '../../store/participants.ts';
import { answersTo, eventsOf } from '../../store/records.ts';
import type { Db, Tables } from '../../store/tables.ts';
import type { Quitter } from '../../trial/abstinence/status.ts';
import { answerColumns, heavinessOfSmoking } from '../../trial/answers.ts';
import { FOLLOW_UP_ITEMS, TAILORING } from '../../trial/intervention.ts';
import { dayOf } from '../../trial/phases.ts';
import type { Protocol } from '../../trial/protocol.ts';

const COLUMNS = [
  'time',
  'probability',
  'treated',
  'outcome',
  'delivery',
  'opened',
  'helped',
  ...TAILORING,
] as const;

export type AvailablePoint = Pick<Tables['decisions'], (typeof COLUMNS)[number]>;

export interface Member extends Quitter {
  /** As the columns of an export's participants table. */
  baseline: Record<string, string | number | undefined>;
  points: AvailablePoint[];
}

async function memberOf(db: Db, person: Person, protocols: Protocol[], until: number): Promise<Member> {
  const { id, arm, quitDate, clock, withdrawn, protocol } = person;
  const followUp = protocol.follow_ups?.survey;
  const given = await answersTo(db, id, followUp ? ['baseline', followUp] : ['baseline']);
  const baseline = given.findLast(({ survey }) => survey === 'baseline');
  const answers = given
    .filter(({ survey, received }) => survey === followUp && received <= until)
    .map(({ time, prompt, answers: own }) => ({
      time,
      prompt: prompt ?? '',
      week: Number(own[FOLLOW_UP_ITEMS.week]),
      sinceGrace: Number(own[FOLLOW_UP_ITEMS.sinceGrace]),
    }));
  const events = answers.length > 0 ? await eventsOf(db, id) : [];
  const readings = await db
    .selectFrom('observations')
    .select(['time', 'value'])
    .where('participant', '=', id)
    .where('kind', '=', 'carbon_monoxide')
    .where('entered', '<=', until)
    .execute();
  return {
    arm: arm ?? undefined,
    quitDay: quitDate === null ? undefined : dayOf(quitDate),
    clock,
    withdrawn: withdrawn !== null,
    answers,
    smoked: events
      .filter(({ event, received }) => event !== 'craving' && received <= until)
      .map(({ time }) => time),
    readings: readings.map(({ time, value }) => ({ time, ppm: Number(value) })),
    baseline: baseline
      ? {
          ...answerColumns(protocols[baseline.protocolVersion - 1].baseline, baseline.answers),
          hsi: heavinessOfSmoking(baseline.answers),
        }
      : {},
    points: await db
      .selectFrom('decisions')
      .select(COLUMNS)
      .where('participant', '=', id)
      .where('available', '=', 1)
      .orderBy('due')
      .execute(),
  };
}

/** Follow-up answers, logs and readings that arrived after `until` are left out. */
export async function membersOf(
  db: Db,
  study: string,
  protocols: Protocol[],
  until: number,
): Promise<Member[]> {
  const members: Member[] = [];
  for (const person of await peopleIn(db, study)) {
    members.push(await memberOf(db, person, protocols, until));
    await setImmediate();
  }
  return members;
}
