// The decision rule. The server, replay and the simulator all call this one function.

import type { Random } from '../../core/random.ts';
import { DAY, HOUR, MINUTE } from '../../core/time.ts';
import type { Score } from '../../signals/risk/cues.ts';
import type { Intervention } from '../intervention.ts';
import type { Answers } from '../items.ts';
import { dayOf, phaseOn } from '../phases.ts';
import type { Protocol } from '../protocol.ts';
import { type Sleeper, sinceMidnight, timeAwake } from '../schedule.ts';
import type { Pause } from '../uploads.ts';
import type { Arm, Unavailable } from './availability.ts';
import { amongHighest, shareToTake } from './budget.ts';
import { chooseMessage, messagesInUse, stageOf } from './choosing.ts';
import type { Decided, Past } from './past.ts';

export type Rules = Pick<Protocol, 'baseline_days' | 'quit_window_days' | 'follow_up_days' | 'schedules'> & {
  intervention: Intervention;
};

export interface Situation {
  person: Omit<Sleeper, 'seed'>;
  /** By the study's switch or by the person. */
  isStopped: boolean;
  pause: Pause | null;
  arm: Arm | null;
  baseline: Answers;
  lastSmoked: number | undefined;
  past: Past;
  score: Score;
  /** The version that gave the score. */
  model: string;
}

export interface Decision extends Decided {
  available: boolean;
  threshold: number | null;
  probability: number;
  treated: boolean;
  option: string | null;
  hour: number;
  daysSinceQuit: number | null;
  recentLapse: boolean | null;
}

export const UNFITTED = 'unfitted';
/** Left before bedtime for answering the outcome survey. */
const TIME_TO_ANSWER = 15 * MINUTE;
/** The server reaches a point some seconds late, which must not make a gap of whole points too short. */
const JITTER = MINUTE;

function sinceQuitting({ clock, quitDate }: Situation['person'], time: number): number | null {
  return quitDate === null ? null : clock.day(time) - dayOf(quitDate);
}

/** A point at which nothing could be decided. */
export function missedPoint(person: Situation['person'], time: number): Decision {
  return {
    time,
    available: false,
    reason: 'missed',
    probability: 0,
    treated: false,
    risk: null,
    model: null,
    threshold: null,
    option: null,
    message: null,
    recentLapse: null,
    hour: Math.round((100 * (person.clock.wall(time) % DAY)) / HOUR) / 100,
    daysSinceQuit: sinceQuitting(person, time),
  };
}

export function isInPhase(rules: Rules, person: Situation['person'], time: number): boolean {
  const phase = phaseOn(person.clock.day(time), rules, person);
  return phase !== undefined && rules.intervention.phases.includes(phase);
}

/** How long after waking a point still leaves time to measure its outcome. */
export function usablePart({ outcome }: Intervention, person: Situation['person']): number {
  const awake = timeAwake(person);
  return outcome ? awake - outcome.window_minutes * MINUTE - TIME_TO_ANSWER : awake;
}

function obstacleTo(
  rules: Rules,
  { person, isStopped, pause, past }: Situation,
  now: number,
): Unavailable | null {
  const { min_gap_minutes, daily_cap } = rules.intervention.availability;
  const sinceWaking = (person.clock.wall(now) - sinceMidnight(person.wakes)) % DAY;
  if (isStopped) return 'stopped';
  if (!isInPhase(rules, person, now)) return 'not_in_phase';
  if (sinceWaking >= usablePart(rules.intervention, person)) return 'asleep';
  if (pause && now < pause.until) return pause.why === 'driving' ? 'driving' : 'paused';
  if (past.randomised.some((time) => now - time < min_gap_minutes * MINUTE - JITTER)) return 'just_prompted';
  return past.randomised.filter((time) => time >= now - sinceWaking).length >= daily_cap ? 'daily_cap' : null;
}

function judgeRisk(
  rules: Rules,
  { person, past, score, model }: Situation,
  now: number,
  random: Random,
): ReturnType<typeof amongHighest> {
  const { threshold = 0, alerts_per_day, decision_points } = rules.intervention;
  if (alerts_per_day === undefined) return { isHigh: score.risk >= threshold, threshold };
  const phase = phaseOn(person.clock.day(now), rules, person);
  const surveysPerDay = Object.values(rules.schedules)
    .filter(
      ({ survey, phases }) =>
        decision_points.after_surveys.includes(survey) && phase && phases.includes(phase),
    )
    .reduce((count, own) => count + (own.trigger === 'random' ? own.per_day : 1), 0);
  const share = shareToTake(
    rules.intervention,
    alerts_per_day,
    usablePart(rules.intervention, person),
    surveysPerDay,
  );
  return amongHighest(score.risk, past.model === model ? past.risks : [], share, random);
}

export function decide(rules: Rules, situation: Situation, now: number, random: Random): Decision {
  const { person, score, model, past, baseline, lastSmoked = -Infinity } = situation;
  const { probability } = rules.intervention;
  // Drawn first, so that nothing about the person can change which number it is.
  const coin = random.uniform();
  const blank = missedPoint(person, now);
  const hasLapsed = Number.isFinite(lastSmoked) && (sinceQuitting(person, lastSmoked) ?? -1) >= 0;
  const stage = stageOf(blank.daysSinceQuit ?? undefined, hasLapsed ? now - lastSmoked : Infinity);
  const scored = { ...blank, risk: score.risk, model, recentLapse: stage === 'after_lapse' };
  const obstacle = obstacleTo(rules, situation, now);
  if (obstacle) return { ...scored, reason: obstacle };
  const { isHigh, threshold } = judgeRisk(rules, situation, now, random);
  if (!isHigh) return { ...scored, threshold, reason: 'low_risk' };
  if (situation.arm === 'control') return { ...scored, threshold, reason: 'control_arm' };
  const randomised = { ...scored, threshold, reason: null, available: true, probability };
  if (coin >= probability) return randomised;
  const { id, option } = chooseMessage(
    messagesInUse(rules.intervention),
    { stage, baseline, cues: score.reasons.map(({ cue }) => cue), recent: past.shown.map(([, own]) => own) },
    random,
  );
  return { ...randomised, treated: true, option, message: id };
}
