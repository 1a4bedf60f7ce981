import { MINUTE } from '../../core/time.ts';
import { answerIn, type EventFact, type SurveyFact } from './memory.ts';

/** `intervention.outcome` of a protocol. */
export interface OutcomeSurvey {
  survey: string;
  item: string;
  window_minutes: number;
}

/** An outcome can be anything, such as an urge. Only its item's name says that it is smoking. */
export function isAboutSmoking(outcome: OutcomeSurvey | undefined): outcome is OutcomeSurvey {
  return outcome !== undefined && /^(smoked|lapsed)/.test(outcome.item);
}

/** The smoking that a trial's outcome survey tells of, logged or not, put in the middle of its window. */
export function smokingToldBy(fact: SurveyFact, outcome: OutcomeSurvey | undefined): EventFact[] {
  if (!isAboutSmoking(outcome) || fact.survey !== outcome.survey) return [];
  if (!(Number(answerIn(fact.answers[outcome.item])) > 0)) return [];
  const window = outcome.window_minutes * MINUTE;
  // The answer may come an hour late, but a server's prompt is named after the instant at which the window opened.
  const opened = Number(/:(\d{12,13})$/.exec(fact.prompt ?? '')?.[1] ?? fact.time - window);
  const within: EventFact['within'] = [opened, opened + window];
  return [
    {
      kind: 'event',
      event: 'lapse',
      time: Math.min(opened + window / 2, fact.time),
      received: fact.received,
      within,
    },
  ];
}
