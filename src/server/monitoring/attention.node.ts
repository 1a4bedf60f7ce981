import { z } from 'zod';
import { counted } from '../../core/text.ts';
import { DAY } from '../../core/time.ts';
import type { Tally } from '../../store/tallies/counting.ts';
import { dayOf } from '../../trial/phases.ts';
import { completion, completionOf, RECENT_DAYS, recentFrom, totalFrom } from './progress.ts';
import { type Standing, standing } from './standing.node.ts';

/** The most pressing first. */
const CONCERNS = ['lapses', 'silent', 'push', 'rejected', 'sensors'] as const;
export type ConcernKind = (typeof CONCERNS)[number];

const REPEATED_LAPSES = 3;

const UNPUSHED = {
  refused: 'The push service refused their latest survey.',
  unsubscribed: 'Notifications are off or have lapsed, so they see surveys only in the app.',
};

export const personRow = standing
  .pick({ participant: true, phase: true, joined: true, lastReport: true })
  .extend({
    concerns: z.array(z.object({ kind: z.enum(CONCERNS), detail: z.string() })),
    completion,
  });
export type PersonRow = z.output<typeof personRow>;

function concernsOf(own: Standing, { smoked }: Tally, now: number): PersonRow['concerns'] {
  const { person, summary, lastRejection, unpushed } = own;
  const { phase, silent, lastReport, lastSensors, joined, sensorProblem } = summary;
  if (phase === 'finished' || phase === 'withdrawn') return [];
  const daysSince = (time: number): string => counted(Math.floor((now - time) / DAY), 'day');
  const quitIndex = person.quitDate ? dayOf(person.quitDate) - dayOf(person.startDate) : Infinity;
  const lapses = totalFrom(smoked, Math.max(quitIndex, recentFrom(person, now)));
  const noSensors = (): string =>
    lastSensors === null
      ? 'Sensor Logger has sent nothing yet.'
      : `No readings for ${daysSince(lastSensors)}.`;
  const details: Record<ConcernKind, string | false | null | undefined> = {
    lapses: lapses >= REPEATED_LAPSES && `${lapses} lapses logged in the last ${RECENT_DAYS} days.`,
    silent:
      silent.includes('reports') && `Nothing logged or answered for ${daysSince(lastReport ?? joined)}.`,
    push: person.prompts && unpushed && UNPUSHED[unpushed],
    rejected: lastRejection && now - lastRejection.received < RECENT_DAYS * DAY && lastRejection.reason,
    sensors: silent.includes('sensors') ? `${noSensors()} ${sensorProblem ?? ''}`.trim() : sensorProblem,
  };
  return CONCERNS.flatMap((kind) => (details[kind] ? [{ kind, detail: details[kind] }] : []));
}

export function personRowOf(own: Standing, tally: Tally, now: number): PersonRow {
  const { participant, phase, joined, lastReport } = own.summary;
  return {
    participant,
    phase,
    joined,
    lastReport,
    concerns: concernsOf(own, tally, now),
    completion: completionOf(Object.values(tally.surveys)),
  };
}
