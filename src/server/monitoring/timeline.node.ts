import { z } from 'zod';
import { percent } from '../../core/text.ts';
import { DAY } from '../../core/time.ts';
import type { Cue, Reason } from '../../signals/risk/cues.ts';
import type { Person } from '../../store/participants.ts';
import { MESSAGE_ONLY } from '../../store/prompts.ts';
import { eventsOf, recordsOf, type Stored } from '../../store/records.ts';
import { protocolsOf } from '../../store/studies.ts';
import type { Db, Tables } from '../../store/tables.ts';
import { isBlinded } from '../../store/trials.node.ts';
import { outcomeSurveys } from '../../trial/outcome-surveys.ts';
import { dayOf } from '../../trial/phases.ts';
import type { Protocol } from '../../trial/protocol.ts';
import { UNAVAILABLE } from '../../trial/support/availability.ts';
import { Refusal } from '../problems.ts';
import { route } from '../route.ts';
import { auditCall, ONE_PERSON, subjectOf } from './subject.node.ts';
import { TIMELINE_DAYS, type Timeline, timeline } from './timeline-view.ts';
import { answerText } from './wording.ts';

interface Week extends Pick<Timeline, 'first' | 'blinded' | 'showsAssignments'> {
  db: Db;
  person: Person;
  protocols: Protocol[];
  now: number;
}

/** Their sentences can say that the person smoked, which an outcome survey may have told. */
const TELLING_CUES: Cue[] = ['recent_lapse', 'other'];

/** Instants that take in the week in any zone. */
function boundsOf({ first }: Week): [number, number] {
  return [(first - 1) * DAY, (first + TIMELINE_DAYS + 1) * DAY];
}

/** Those within the week, in order, with their wall times. */
function placed<Item extends { time: number }>(
  { person, first }: Week,
  items: Item[],
): (Item & { wall: number })[] {
  return items
    .map((own) => ({ ...own, wall: person.clock.wall(own.time) }))
    .filter(({ wall }) => wall >= first * DAY && wall < (first + TIMELINE_DAYS) * DAY)
    .sort((a, b) => a.time - b.time);
}

function whyOf({ reason, treated, probability }: Tables['decisions'], showsAssignments: boolean): string {
  if (!showsAssignments && (reason === null || reason === 'control_arm')) return 'Randomised';
  if (reason) return UNAVAILABLE[reason];
  if (probability === 1) return 'Risk was high enough for a message';
  return `Randomised to ${treated ? 'a message' : 'no message'}, with a ${percent(probability)} chance of one`;
}

async function pointsOf(week: Week): Promise<Timeline['points']> {
  const { db, person, protocols, blinded, showsAssignments } = week;
  const [from, until] = boundsOf(week);
  const rows = await db
    .selectFrom('decisions')
    .selectAll()
    .where('participant', '=', person.id)
    .where('due', '>=', from)
    .where('due', '<', until)
    .execute();
  const points = rows.map((row) => {
    const { due: time, risk, threshold, reason, delivery, opened, helped } = row;
    const reasons: Reason[] = JSON.parse(row.reasons ?? '[]');
    const messages = protocols[row.protocol_version - 1].intervention?.messages;
    const text = messages?.find(({ id }) => id === row.message)?.text ?? String(row.message);
    const message = {
      text,
      delivery,
      opened: opened !== null,
      helped: helped === null ? null : helped === 1,
    };
    return {
      time,
      risk,
      threshold,
      reasons: reasons.filter(({ cue }) => !blinded || !TELLING_CUES.includes(cue)).map((own) => own.text),
      // The control arm is marked only where the person would otherwise have been randomised.
      randomised: reason === null || (reason === 'control_arm' && !showsAssignments),
      why: whyOf(row, showsAssignments),
      message: showsAssignments && row.treated ? message : undefined,
    };
  });
  return placed(week, points);
}

function statusOf(prompt: Tables['prompts'], now: number): Timeline['surveys'][number]['status'] {
  if (prompt.cancelled) return 'cancelled';
  if (prompt.expires > now) return 'open';
  return prompt.delivery === null || prompt.delivery === 'missed' ? 'not-offered' : 'unanswered';
}

async function surveysOf(week: Week): Promise<Timeline['surveys']> {
  const { db, person, protocols, blinded, now } = week;
  const prompts = await db
    .selectFrom('prompts')
    .selectAll()
    .where('participant', '=', person.id)
    .where('survey', '!=', MESSAGE_ONLY)
    .where('expires', '>=', boundsOf(week)[0])
    .execute();
  const deliveries = new Map(prompts.map(({ id, delivery }) => [id, delivery]));
  const hidden = outcomeSurveys(blinded ? protocols : []);
  const answered = ({ time, survey, protocolVersion, answers, prompt }: Stored<'answers'>) => {
    const { baseline, surveys } = protocols[protocolVersion - 1];
    const { title, items } =
      survey === 'baseline' ? { title: 'Baseline questions', items: baseline } : surveys[survey];
    const given = items
      .filter(({ id }) => Object.hasOwn(answers, id))
      .map((item) => ({ question: item.question, answer: answerText(item, answers[item.id]) }));
    return {
      time,
      title,
      status: 'answered' as const,
      prompted: prompt !== undefined,
      delivery: deliveries.get(prompt ?? '') ?? null,
      answers: hidden.has(survey) ? null : given,
    };
  };
  const unanswered = (prompt: Tables['prompts']) => ({
    time: prompt.due,
    status: statusOf(prompt, now),
    prompted: true,
    delivery: prompt.delivery,
    answers: [],
    title:
      protocols.findLast(({ surveys }) => surveys[prompt.survey])?.surveys[prompt.survey].title ??
      prompt.survey,
  });
  return placed<Omit<Timeline['surveys'][number], 'wall'>>(week, [
    ...placed(week, await recordsOf(db, person.id, 'answers')).map(answered),
    ...prompts.filter(({ answer, due }) => answer === null && due <= now).map(unanswered),
  ]);
}

async function eventsIn(week: Week): Promise<Timeline['events']> {
  const { db, person } = week;
  // Opening or rating a message would show that one was assigned.
  const asked = (await recordsOf(db, person.id, 'support')).filter(({ action }) => action === 'asked');
  return placed<Omit<Timeline['events'][number], 'wall'>>(week, [
    ...(await eventsOf(db, person.id)).map(({ time, event, level }) => ({ time, event, level })),
    ...asked.map(({ time }) => ({ time, event: 'asked_for_help' as const })),
  ]);
}

export const timelineRoute = route({
  method: 'get',
  path: `${ONE_PERSON}/timeline`,
  summary:
    'Seven of one person’s days, from ?from=2025-05-01 or up to today. Blinded staff get no outcome answers, and assignments only with ?assignments=true. Audited',
  access: 'coordinator',
  returns: timeline,
  async handle(call) {
    const [{ db }, person, now] = [call.store, await subjectOf(call), call.now()];
    const { from, assignments } = call.query;
    if (!z.iso.date().optional().safeParse(from).success)
      throw new Refusal('bad-request', 'from: Write a date such as 2025-05-01.');
    const first = from ? dayOf(from) : person.clock.day(now) + 1 - TIMELINE_DAYS;
    const blinded = await isBlinded(db, person.study, call.caller);
    const view = { first, blinded, showsAssignments: !blinded || assignments === 'true' };
    await auditCall(call, blinded && view.showsAssignments ? 'view assignments' : 'view timeline');
    const week = { ...view, db, person, now, protocols: await protocolsOf(db, person.study) };
    return {
      ...view,
      points: await pointsOf(week),
      surveys: await surveysOf(week),
      events: await eventsIn(week),
    };
  },
});
