import { z } from 'zod';
import type { Person } from '../../store/participants.ts';
import { protocolsOf } from '../../store/studies.ts';
import type { Tally } from '../../store/tallies/counting.ts';
import { talliesOf } from '../../store/tallies/tallies.node.ts';
import type { Protocol } from '../../trial/protocol.ts';
import { type Call, route } from '../route.ts';
import { alertsOf, alertView } from './alerts.node.ts';
import { personRow, personRowOf } from './attention.node.ts';
import { completion, completionOf, dayCounts, dayCountsOf, recentFrom } from './progress.ts';
import { standingsOf } from './standing.node.ts';
import { auditCall } from './subject.node.ts';

export const surveyCompletion = z.object({
  survey: z.string(),
  title: z.string(),
  overall: completion,
  /** In each person's last seven days, today among them. */
  recent: completion,
});
export type SurveyCompletion = z.output<typeof surveyCompletion>;

const today = z.object({
  now: z.number(),
  alerts: z.array(alertView),
  people: z.array(personRow.extend({ days: dayCounts })),
  surveys: z.array(surveyCompletion),
});
export type Today = z.output<typeof today>;

const roster = today.pick({ now: true }).extend({ people: z.array(personRow) });
export type Roster = z.output<typeof roster>;

const NEVER_ASKED = { asked: [], answered: [] };

/** For each survey that has been asked, in the protocol's order. */
export function surveyCompletionOf(
  protocols: Protocol[],
  people: { person: Person; tally: Tally }[],
  now: number,
): SurveyCompletion[] {
  const titles = new Map(protocols.flatMap(({ surveys }) => Object.entries(surveys)));
  const starts = people.map(({ person }) => recentFrom(person, now));
  const all = [...titles].map(([survey, { title }]) => {
    const own = people.map(({ tally }) =>
      Object.hasOwn(tally.surveys, survey) ? tally.surveys[survey] : NEVER_ASKED,
    );
    return { survey, title, overall: completionOf(own), recent: completionOf(own, starts) };
  });
  return all.filter(({ overall }) => overall.asked > 0);
}

async function everyone(call: Call<'analyst', undefined>, now: number) {
  const [{ db }, { study }] = [call.store, call.params];
  await auditCall(call, 'view participants');
  const [tallyOf, standings] = await Promise.all([talliesOf(db, study, now), standingsOf(db, study, now)]);
  return standings.map((own) => {
    const tally = tallyOf(own.person.id);
    return { person: own.person, tally, row: personRowOf(own, tally, now) };
  });
}

export const todayRoutes = [
  route({
    method: 'get',
    path: '/api/studies/{study}/today',
    summary:
      'Open alerts, who needs attention, survey completion, and counts for each person’s days. Audited',
    access: 'analyst',
    returns: today,
    async handle(call) {
      const [{ db }, { study }, now] = [call.store, call.params, call.now()];
      const all = await everyone(call, now);
      return {
        now,
        alerts: await alertsOf(db, study),
        people: all.map(({ person, tally, row }) =>
          Object.assign(row, { days: dayCountsOf(person, tally, now) }),
        ),
        surveys: surveyCompletionOf(await protocolsOf(db, study), all, now),
      };
    },
  }),
  route({
    method: 'get',
    path: '/api/studies/{study}/roster',
    summary: 'Everyone’s phase, survey completion and reasons for attention. Audited',
    access: 'analyst',
    returns: roster,
    async handle(call) {
      const now = call.now();
      return { now, people: (await everyone(call, now)).map(({ row }) => row) };
    },
  }),
];
