// One simulated person's whole trial, under the same rule and the same day-one score as a server's.
import { deriveSeed, Random } from '../../core/random.ts';
import { DAY, isoDate, MINUTE } from '../../core/time.ts';
import { riskAt } from '../../signals/risk/score.ts';
import type { Protocol } from '../../trial/protocol.ts';
import { followUpsOn, promptsOn } from '../../trial/schedule.ts';
import type { Arm } from '../../trial/support/availability.ts';
import { type Decision, decide, type Rules, UNFITTED } from '../../trial/support/decide.ts';
import { isMeasured, noteDecision } from '../../trial/support/past.ts';
import { decisionPointsBetween } from '../../trial/support/points.ts';
import { blankRecollection, learn, type Received, subjectOf } from '../../trial/support/recollection.ts';
import type { Asked, Draft, Quitter } from './quitter.ts';

export interface Course {
  records: Received[];
  decisions: (Decision & { outcome?: number; opened?: boolean })[];
}

/** Off the minute, so that no answer falls on a regular decision point. */
const ANSWERED_AFTER = 5.5 * MINUTE;

export function courseOf(quitter: Quitter, protocol: Protocol, arm: Arm | null, seed: number): Course {
  const { id, clock, days } = quitter.person;
  const person = { ...quitter.settings, clock, startDate: isoDate(days[0]), seed: deriveSeed(seed, id) };
  const rules = protocol as Protocol & Rules;
  const { outcome, decision_points } = rules.intervention;
  const [start, end] = [days[0], days[0] + days.length].map((day) => clock.instant(day * DAY));
  const planned = days.flatMap((day) => [
    ...promptsOn(day, protocol, person),
    ...followUpsOn(day, protocol, person),
  ]);
  const moments: { time: number; asked?: Asked }[] = [
    ...decisionPointsBetween(start, end, rules.intervention).map((time) => ({ time })),
    ...[...new Map(planned.map((own) => [own.id, own])).values()].map((asked) => ({
      time: asked.due + ANSWERED_AFTER,
      asked,
    })),
  ].sort((a, b) => a.time - b.time);

  const course: Course = { records: [], decisions: [] };
  const known = { ...blankRecollection(), baseline: quitter.baseline };
  const subject = subjectOf(person, known.baseline, protocol);
  const triggers = new Map(planned.map((own) => [own.id, own.trigger]));
  let waiting: Received[] = [];
  const send = (drafts: Draft[]): void => {
    for (const draft of drafts) {
      const trigger =
        draft.kind === 'answers' ? (triggers.get(String(draft.prompt)) ?? 'scheduled') : 'report';
      const record = {
        ...draft,
        id: `${id}-${course.records.length + 1}`,
        received: draft.time,
        trigger,
      } as Received;
      course.records.push(record);
      waiting.push(record);
    }
  };
  let before = start;
  for (const { time, asked } of moments) {
    const answered = asked ? quitter.answer(asked, time) : [];
    send([...quitter.logged(before, time), ...answered]);
    before = time;
    if (asked && !(answered.length > 0 && decision_points.after_surveys.includes(asked.survey))) continue;
    learn(
      known,
      waiting.filter(({ received }) => received <= time),
      clock,
      [protocol],
    );
    waiting = waiting.filter(({ received }) => received > time);
    const { memory, baseline, past } = known;
    const score = riskAt(undefined, memory, subject, time, {});
    const situation = {
      person,
      arm,
      baseline,
      past,
      score,
      model: UNFITTED,
      lastSmoked: memory.lastSmoked,
      isStopped: false,
      pause: null,
    };
    const decision = decide(rules, situation, time, new Random(person.seed, 'decision', time));
    noteDecision(past, decision);
    const reactions = decision.treated ? quitter.receive(`support:${time}`, time) : [];
    const due = time + Number(outcome?.window_minutes) * MINUTE;
    const [report] =
      outcome && isMeasured(decision)
        ? quitter.answer(
            { id: `${outcome.survey}:${time}`, survey: outcome.survey, since: time, due },
            due + ANSWERED_AFTER,
          )
        : [];
    send(report ? [report] : []);
    course.decisions.push({
      ...decision,
      opened: decision.treated ? reactions.length > 0 : undefined,
      outcome: report?.kind === 'answers' ? Number(report.answers[String(outcome?.item)]) : undefined,
    });
  }
  return course;
}
