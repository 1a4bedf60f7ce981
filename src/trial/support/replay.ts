// What a rule would have done with one person's records.
import { Random } from '../../core/random.ts';
import { MINUTE } from '../../core/time.ts';
import type { Scorer } from '../../signals/risk/card.ts';
import { isSmoking } from '../../signals/risk/memory.ts';
import { riskAt } from '../../signals/risk/score.ts';
import { type History, walk } from '../../signals/risk/timeline.ts';
import type { Dates } from '../phases.ts';
import type { Pause, Settings } from '../uploads.ts';
import { type Decision, decide, isInPhase, type Rules, UNFITTED } from './decide.ts';
import { emptyPast, noteDecision } from './past.ts';
import { decisionPointsBetween } from './points.ts';

export type Habits = Pick<Settings, 'wakes' | 'sleeps' | 'prompts'> & { pause: Pause | null };

export interface Recorded extends History, Dates {
  /** Their first and last record. */
  span: [from: number, until: number];
  habits: Habits;
  /** In the order received. */
  changes: { received: number; to: Partial<Habits> }[];
}

export interface Replayed {
  decisions: Decision[];
  /** The local dates on which the rule was in phase. */
  days: number;
  /** The smoking reported in phase, and how much of it came within the window after a randomisation. */
  smoking: number;
  caught: number;
}

function pointsOf({ intervention: rule }: Rules, { span, facts }: Recorded): number[] {
  const answered = facts.filter(
    (fact) =>
      fact.kind === 'survey' &&
      rule.decision_points.after_surveys.includes(fact.survey ?? '') &&
      fact.received - fact.time <= rule.stale_minutes * MINUTE,
  );
  const all = [
    ...decisionPointsBetween(span[0], span[1] + 1, rule),
    ...answered.map(({ received }) => received),
  ];
  return [...new Set(all)].sort((a, b) => a - b);
}

export function windowOf({ intervention }: Rules): number {
  return (intervention.outcome?.window_minutes ?? 60) * MINUTE;
}

export function replayPerson(
  rules: Rules,
  recorded: Recorded,
  scorer: Scorer | undefined,
  seed: number,
): Replayed {
  const { id, subject, startDate, quitDate, changes } = recorded;
  const person = { ...recorded.habits, clock: subject.clock, startDate, quitDate };
  const [past, model] = [emptyPast(), scorer ? 'given' : UNFITTED];
  const decisions: Decision[] = [];
  let changed = 0;
  for (const { time, memory, latest } of walk(recorded, pointsOf(rules, recorded))) {
    for (; changes[changed]?.received <= time; changed++) Object.assign(person, changes[changed].to);
    const score = riskAt(scorer, memory, subject, time, latest);
    const { prompts, pause } = person;
    const situation = {
      person,
      past,
      score,
      model,
      pause,
      isStopped: !prompts,
      arm: null,
      baseline: {},
      lastSmoked: memory.lastSmoked,
    };
    const decision = decide(rules, situation, time, new Random(seed, id, time));
    noteDecision(past, decision);
    decisions.push(decision);
  }
  const inPhase = ({ time }: { time: number }): boolean => isInPhase(rules, person, time);
  const randomised = decisions.filter(({ available }) => available);
  const smoked = recorded.facts.filter(isSmoking).filter(inPhase);
  const logged = smoked.filter(({ within }) => !within);
  return {
    decisions,
    days: new Set(decisions.filter(inPhase).map(({ time }) => subject.clock.day(time))).size,
    // An outcome survey tells of smoking only after the points that the real rule chose, which would favour it.
    smoking: logged.length,
    caught: logged.filter((own) =>
      randomised.some(({ time }) => own.time > time && own.time <= time + windowOf(rules)),
    ).length,
  };
}
