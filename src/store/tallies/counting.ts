import { sql } from 'kysely';
import { DAY, HOUR } from '../../core/time.ts';
import { dayOf } from '../../trial/phases.ts';
import type { Person } from '../participants.ts';
import { MESSAGE_ONLY } from '../prompts.ts';
import type { Db } from '../tables.ts';
import { QUARTER } from './marking.ts';

/** Each list has a number for each local day from the person's first, and may end early. */
export interface Tally {
  /** Logs and answers. */
  reports: number[];
  /** Cigarettes and lapses. */
  smoked: number[];
  /** A bit for each hour in which a recording began. */
  sensors: number[];
  /** By survey, on the day the prompt was due. One counts once it is answered, or was offered and has closed. */
  surveys: Record<string, { asked: number[]; answered: number[] }>;
}

export const EMPTY_TALLY: Tally = { reports: [], smoked: [], sensors: [], surveys: {} };

export interface Recount {
  person: Person;
  stale: number;
  tally: Tally;
}

/** No local day began longer ago than this, even for a traveller. */
const MARGIN = 3 * DAY;

/** All that may lie in the days which are stale, for each of these people. */
async function staleRows(db: Db, ids: string[], now: number) {
  const people = db
    .selectFrom('tallies')
    .where('tallies.participant', 'in', ids)
    .select('tallies.participant');
  const since = sql<number>`stale - ${sql.lit(MARGIN)}`;
  const records = people.innerJoin('records', 'records.participant', 'tallies.participant');
  return {
    answers: await records.select('time').where('kind', '=', 'answers').where('time', '>=', since).execute(),
    events: await records
      .select(['id', 'time', 'body'])
      .where('kind', '=', 'event')
      .where('time', '>=', since)
      .execute(),
    undos: await records.select('body').where('kind', '=', 'undo').execute(),
    prompts: await people
      .innerJoin('prompts', 'prompts.participant', 'tallies.participant')
      .select(['survey', 'due', 'answer'])
      .where('expires', '>=', since)
      .where('survey', '!=', MESSAGE_ONLY)
      .where((is) =>
        is.or([
          is('answer', 'is not', null),
          is.and([is('expires', '<=', now), is('cancelled', '=', 0), is('delivery', '!=', 'missed')]),
        ]),
      )
      .execute(),
    quarters: await people
      .innerJoin('chunks', 'chunks.participant', 'tallies.participant')
      .select(sql<number>`floor(chunks.time / ${sql.lit(QUARTER)})`.as('quarter'))
      .distinct()
      .whereRef('time', '>=', 'stale')
      .execute(),
  };
}

function reach(list: number[], index: number): void {
  while (list.length <= index) list.push(0);
}

/** Empties the tally's stale days, and returns what fills them again. */
function counterOf({ person: { clock, startDate }, stale, tally }: Recount) {
  const indexOf = (time: number): number => clock.day(time) - dayOf(startDate);
  const from = Math.max(0, indexOf(stale));
  for (const list of [tally.reports, tally.smoked, ...Object.values(tally.surveys).flatMap(Object.values)])
    list.splice(from);
  return {
    tally,
    count(list: number[], time: number): void {
      const index = indexOf(time);
      if (index < from) return;
      reach(list, index);
      list[index]++;
    },
    sense(time: number): void {
      const index = indexOf(time);
      reach(tally.sensors, index);
      if (index >= 0) tally.sensors[index] |= 1 << Math.floor((clock.wall(time) % DAY) / HOUR);
    },
  };
}

/** Brings each `tally` up to date, in place. */
export async function recount(db: Db, people: Recount[], now: number): Promise<void> {
  const counters = Object.fromEntries(people.map((own) => [own.person.id, counterOf(own)]));
  const { answers, events, undos, prompts, quarters } = await staleRows(db, Object.keys(counters), now);
  const undone = new Set(undos.map(({ participant, body }) => participant + JSON.parse(body).target));
  for (const { participant, time } of answers)
    counters[participant].count(counters[participant].tally.reports, time);
  for (const { participant, id, time, body } of events) {
    if (undone.has(participant + id)) continue;
    const { tally, count } = counters[participant];
    count(tally.reports, time);
    if (JSON.parse(body).event !== 'craving') count(tally.smoked, time);
  }
  for (const { participant, survey, due, answer } of prompts) {
    const { tally, count } = counters[participant];
    if (!Object.hasOwn(tally.surveys, survey)) tally.surveys[survey] = { asked: [], answered: [] };
    count(tally.surveys[survey].asked, due);
    if (answer !== null) count(tally.surveys[survey].answered, due);
  }
  for (const { participant, quarter } of quarters) counters[participant].sense(quarter * QUARTER);
}
