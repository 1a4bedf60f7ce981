import { z } from 'zod';
import { protocolsOf } from '../../store/studies.ts';
import { talliesOf } from '../../store/tallies/tallies.node.ts';
import { route } from '../route.ts';
import { alertsOf, alertView } from './alerts.node.ts';
import { personRow, personRowOf } from './attention.node.ts';
import { correction, observationsOf, observed } from './observations.node.ts';
import { dayCounts, dayCountsOf } from './progress.ts';
import { standingsOf } from './standing.node.ts';
import { auditCall, ONE_PERSON, subjectOf } from './subject.node.ts';
import { surveyCompletion, surveyCompletionOf } from './today.node.ts';

const MOST_REJECTIONS = 20;

const overview = personRow.extend({
  now: z.number(),
  /** Where they are now. */
  timezone: z.string(),
  wakes: z.string(),
  sleeps: z.string(),
  quitDate: z.string().nullable(),
  withdrawn: z.number().nullable(),
  /** False if they have turned prompts off. */
  prompts: z.boolean(),
  consent: z.array(z.string()),
  days: dayCounts,
  surveys: z.array(surveyCompletion),
  alerts: z.array(alertView),
  /** The latest few. */
  rejections: z.array(z.object({ received: z.number(), reason: z.string() })),
  observations: z.array(observed),
  corrections: z.array(correction),
});
export type Overview = z.output<typeof overview>;

export const overviewRoute = route({
  method: 'get',
  path: `${ONE_PERSON}/overview`,
  summary: 'One person’s standing, completion and alerts, and what staff have recorded. Audited',
  access: 'coordinator',
  returns: overview,
  async handle(call) {
    const [{ db }, person, now] = [call.store, await subjectOf(call), call.now()];
    const { id, study, timezone, wakes, sleeps, quitDate, withdrawn, prompts, consent } = person;
    await auditCall(call, 'view');
    const [standing] = await standingsOf(db, study, now, id);
    const tally = (await talliesOf(db, study, now, id))(id);
    return {
      ...personRowOf(standing, tally, now),
      now,
      timezone,
      wakes,
      sleeps,
      quitDate,
      withdrawn,
      prompts,
      consent: consent.kinds,
      days: dayCountsOf(person, tally, now),
      surveys: surveyCompletionOf(await protocolsOf(db, study), [{ person, tally }], now),
      alerts: await alertsOf(db, study, id),
      rejections: await db
        .selectFrom('rejections')
        .select(['received', 'reason'])
        .where('participant', '=', id)
        .orderBy('received', 'desc')
        .orderBy('id', 'desc')
        .limit(MOST_REJECTIONS)
        .execute(),
      ...(await observationsOf(db, person)),
    };
  },
});
