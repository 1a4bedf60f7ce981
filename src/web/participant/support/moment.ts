import type { ParticipantState } from '../../../server/contract.ts';
import { dayOf } from '../../../trial/phases.ts';
import { type Moment, stageOf } from '../../../trial/support/choosing.ts';
import { smoked } from '../progress/figures.ts';
import { localDay, startOf } from '../ui/local-time.ts';

/** As far as the phone knows it. Asking for help is taken to mean an urge. */
export function momentOf({ settings, events, baseline, support }: ParticipantState, now: number): Moment {
  const { quitDate } = settings;
  const lapse = quitDate ? smoked(events, startOf(quitDate)).at(-1) : undefined;
  const stage = stageOf(
    quitDate ? localDay(now) - dayOf(quitDate) : undefined,
    lapse ? now - lapse.time : Infinity,
  );
  return {
    stage,
    cues: stage === 'after_lapse' ? ['urge', 'recent_lapse'] : ['urge'],
    baseline: baseline ?? {},
    recent: support?.recent ?? [],
  };
}
