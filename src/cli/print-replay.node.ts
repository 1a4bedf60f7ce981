import type { Replay } from '../api/index.node.ts';
import { counted, countedPeople } from '../core/text.ts';
import { UNAVAILABLE, type Unavailable } from '../trial/support/availability.ts';
import { aligned, paragraphs, SIMULATED } from './print.node.ts';

export function describeReplay(result: Replay, out: string | undefined): string {
  const { rule, days, randomised, messages, smoking, caught } = result;
  const aim =
    rule.threshold === undefined
      ? `a budget of ${rule.alertsPerDay} a day`
      : `a threshold of ${rule.threshold}`;
  const daily = (count: number): string => (count / days).toFixed(2);
  const reasons = Object.entries(result.unavailable).sort((a, b) => b[1] - a[1]);
  return paragraphs(
    result.simulated && SIMULATED,
    `The rule of ${rule.source}, with ${aim} and ${result.fitted ? 'the model given' : 'the day-one score (not yet fitted)'}, would have randomised ${daily(randomised)} points and sent ${daily(messages)} messages a day, over ${counted(days, 'day')} of ${countedPeople(result.people)}.`,
    smoking > 0 &&
      `Of the ${smoking.toLocaleString('en')} cigarettes and lapses logged, ${Math.round((100 * caught) / smoking)}% came within ${rule.windowMinutes} minutes after a randomisation. Replay cannot tell what a message would have changed.`,
    aligned([
      ['Decision points', result.points.toLocaleString('en')],
      ['Randomised', randomised.toLocaleString('en')],
      ...reasons.map(([reason, count]) => [UNAVAILABLE[reason as Unavailable], count.toLocaleString('en')]),
    ]),
    out !== undefined && `Each point: ${out}/replay.csv`,
  );
}
