// Whether one person was abstinent at one follow-up. Only their own word can show it: an empty log never does.
import { type Clock, WEEK } from '../../core/time.ts';
import type { FollowUps } from '../intervention.ts';

export type Schedule = Omit<FollowUps, 'survey'>;

export interface FollowUpAnswer {
  time: number;
  /** The prompt that it answers, such as `follow_up:day28`, or empty. */
  prompt: string;
  /** Each is 1 if they smoked, 0 if not, and NaN if they did not say. */
  week: number;
  sinceGrace: number;
}

export interface Quitter {
  /** Undefined if they were never given one. */
  arm: string | undefined;
  /** Local, as days since 1970. */
  quitDay: number | undefined;
  clock: Clock;
  withdrawn: boolean;
  answers: FollowUpAnswer[];
  /** When they logged a cigarette or a lapse. */
  smoked: number[];
  readings: { time: number; ppm: number }[];
}

export const MEASURES = ['pointPrevalence', 'prolonged'] as const;
export type Measure = (typeof MEASURES)[number];

export interface Criteria {
  measure: Measure;
  /** Whether it takes a carbon monoxide reading below the cut-off too. */
  verified: boolean;
  /** Whether an answer outweighs the person's own log. */
  ignoreLogs: boolean;
}

/** All but the first count as smoking. */
export const STATUSES = ['abstinent', 'smoking', 'contradicted', 'unverified', 'missing'] as const;
export type Status = (typeof STATUSES)[number];

export function daysSinceQuit({ clock, quitDay }: Quitter, instant: number): number {
  return clock.day(instant) - Number(quitDay);
}

/** The follow-up that its prompt names or, without one, that was open at the time. */
export function followUpOf(
  answer: FollowUpAnswer,
  person: Quitter,
  { days, open_days }: Schedule,
): number | undefined {
  const named = /:day(\d+)$/.exec(answer.prompt)?.[1];
  if (named) return days.find((day) => day === Number(named));
  const elapsed = daysSinceQuit(person, answer.time);
  return days.findLast((day) => elapsed >= day && elapsed < day + open_days);
}

export function saidOf(answer: FollowUpAnswer, measure: Measure): number {
  return measure === 'prolonged' ? answer.sinceGrace : answer.week;
}

export function statusAt(
  day: number,
  person: Quitter,
  schedule: Schedule,
  { measure, verified, ignoreLogs }: Criteria,
): Status {
  const isProlonged = measure === 'prolonged';
  const said = (own: FollowUpAnswer): number => saidOf(own, measure);
  const given = person.answers.filter(
    (own) => followUpOf(own, person, schedule) === day && !Number.isNaN(said(own)),
  );
  if (given.length === 0) return 'missing';
  const time = Math.min(...given.map((own) => own.time));
  if (given.some((own) => own.time === time && said(own) === 1)) return 'smoking';

  const isAfterGrace = (instant: number): boolean => daysSinceQuit(person, instant) >= schedule.grace_days;
  const isCovered = (instant: number): boolean =>
    instant <= time && (isProlonged ? isAfterGrace(instant) : instant > time - WEEK);
  const admits = (own: FollowUpAnswer): boolean =>
    isCovered(own.time) && (own.sinceGrace === 1 || (own.week === 1 && isAfterGrace(own.time - WEEK)));
  const isHigh = ({ ppm }: Quitter['readings'][number]): boolean => ppm >= schedule.carbon_monoxide_ppm;
  const distance = (own: { time: number }): number => Math.abs(own.time - time);
  const nearest = person.readings
    .filter((own) => distance(own) <= WEEK)
    .sort((a, b) => distance(a) - distance(b) || b.ppm - a.ppm)
    .at(0);
  const isContradicted =
    (nearest && isHigh(nearest)) ||
    person.readings.some((own) => isCovered(own.time) && isHigh(own)) ||
    (isProlonged && person.answers.some(admits)) ||
    (!ignoreLogs && person.smoked.some(isCovered));
  if (isContradicted) return 'contradicted';
  return verified && !nearest ? 'unverified' : 'abstinent';
}
