// One made-up participant's day, laid out by the functions that the server uses.
import { Clock, DAY, isoDate, zoneNamed } from '../../../../core/time.ts';
import { dayOf, type Phase } from '../../../../trial/phases.ts';
import type { Protocol } from '../../../../trial/protocol.ts';
import { promptsOn, sinceMidnight } from '../../../../trial/schedule.ts';
import { usablePart } from '../../../../trial/support/decide.ts';
import { decisionPointsBetween } from '../../../../trial/support/points.ts';

export interface DayChoice {
  phase: Phase;
  date: string;
  wakes: string;
  sleeps: string;
  zone: string;
}

export interface Day {
  start: number;
  end: number;
  surveys: {
    id: string;
    title: string;
    questions: number;
    isRandom: boolean;
    due: number;
    expires: number;
  }[];
  /** One that is too late leaves no time to measure the outcome before bed. */
  points: { due: number; afterSurvey: boolean; isTooLate: boolean }[];
}

export function dayFor(protocol: Protocol, { phase, date, wakes, sleeps, zone }: DayChoice): Day {
  const [day, clock] = [dayOf(date), new Clock(zoneNamed(zone))];
  const person = {
    clock,
    wakes,
    sleeps,
    seed: 1,
    startDate: isoDate(phase === 'baseline' ? day : day - protocol.baseline_days),
    quitDate: isoDate(phase === 'after_quit' ? day : day + protocol.baseline_days),
  };
  const waking = day * DAY + sinceMidnight(wakes);
  const [start, end] = [waking, day * DAY + sinceMidnight(sleeps) + (sleeps > wakes ? 0 : DAY)].map((wall) =>
    clock.instant(wall),
  );
  const prompts = promptsOn(day, protocol, person);
  const surveys = prompts.map(({ id, survey, trigger, due, expires }) => {
    const { title, items } = protocol.surveys[survey];
    return { id, title, questions: items.length, isRandom: trigger === 'random', due, expires };
  });
  const rule = protocol.intervention;
  if (!rule?.phases.includes(phase)) return { start, end, surveys, points: [] };
  const point = (due: number, afterSurvey: boolean): Day['points'][number] => ({
    due,
    afterSurvey,
    isTooLate: clock.wall(due) - waking >= usablePart(rule, person),
  });
  const points = [
    ...decisionPointsBetween(start, end, rule).map((due) => point(due, false)),
    ...prompts
      .filter(({ survey }) => rule.decision_points.after_surveys.includes(survey))
      .map(({ due }) => point(due, true)),
  ];
  return { start, end, surveys, points };
}
