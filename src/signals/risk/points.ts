// The instants at which a person's risk is scored.
import { DAY, HOUR, MINUTE } from '../../core/time.ts';
import type { EventFact, Fact } from './memory.ts';
import type { History } from './timeline.ts';

export const POINTS = ['decisions', 'surveys', 'hours'] as const;
export type PointKind = (typeof POINTS)[number];

export const POINT_PHRASES: Record<PointKind, string> = {
  decisions: 'the study’s decision points',
  surveys: 'each survey that a cigarette did not trigger',
  hours: 'each hour from 08:00 to 22:00 of the days with a record',
};

/** Where a table does not say why a survey was taken, a cigarette this shortly before it is the reason. */
const SAME_OCCASION = 5 * MINUTE;
const WAKING_HOURS = Array.from({ length: 15 }, (_, index) => 8 + index);

export function inOrder(times: Iterable<number>): number[] {
  return [...new Set(times)].sort((a, b) => a - b);
}

/** A survey is scored as it arrives, when its answers first count. */
export function surveyPoints(facts: readonly Fact[]): number[] {
  const times: number[] = [];
  let logged: EventFact | undefined;
  let smoked = Number.NEGATIVE_INFINITY;
  for (const fact of facts) {
    if (fact.kind === 'survey') {
      const triggered = fact.trigger
        ? fact.trigger === 'report' && logged?.event !== 'craving'
        : smoked <= fact.time && fact.time - smoked <= SAME_OCCASION;
      if (!triggered) times.push(fact.received);
    } else if (!fact.within) {
      // A craving that is logged with a cigarette, or by the survey that follows it, does not replace it.
      if (fact.event !== 'craving' || !(fact.time - smoked <= SAME_OCCASION)) logged = fact;
      if (fact.event !== 'craving') smoked = Math.max(smoked, fact.time);
    }
  }
  return inOrder(times);
}

export function hourPoints({ subject: { clock }, facts, scores }: History): number[] {
  const days = inOrder([...facts, ...scores].map(({ time }) => clock.day(time)));
  return inOrder(days.flatMap((day) => WAKING_HOURS.map((hour) => clock.instant(day * DAY + hour * HOUR))));
}
