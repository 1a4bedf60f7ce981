import { counted } from '../../core/text.ts';
import { STREAMS, type Stream } from './cues.ts';
import type { RiskMetrics } from './metrics.node.ts';
import type { Source } from './options.ts';
import { POINT_PHRASES } from './points.ts';

export const SOURCE_TITLES: Record<Source, string> = {
  surveys: 'Survey answers',
  time: 'Time',
  history: 'The person’s own history',
  sensors: 'Sensors',
  photos: 'Photos',
  posts: 'Posts',
};

const SOURCE_METHODS: Record<Source, string> = {
  surveys:
    'The newest answer to each item. It counts for less as it ages, to about a third after four hours.',
  time: 'Local time of day, the weekend, and time since the quit date.',
  history:
    'Their cigarettes a day on reporting days, their usual hours, time since the last cigarette and strong craving, their baseline and, with surveys, how an answer differs from their usual one.',
  sensors:
    'Boosted trees’ score for the newest five-minute window, from the readings that had arrived. Readings taken for a report are left out.',
  photos: 'The score of the newest photo that was not taken for a report, from the image alone.',
  posts: 'The chance that their newest post does not show them as quit.',
};

export function horizonPhrase(minutes: number): string {
  return minutes % 60 === 0 ? counted(minutes / 60, 'hour') : `${minutes} minutes`;
}

/** The method in words, as rows of a table. */
export function methodRows({
  settings: { horizon, points = 'decisions', sources = [], folds, alertsPerDay },
}: RiskMetrics): [string, string][] {
  const stacks = sources.some((source) => STREAMS.includes(source as Stream));
  const stacking: [string, string] = [
    'Stacking',
    'Each score comes from a model that saw neither that person nor anyone in the test fold. A score fades with its age, and a missing one counts as average.',
  ];
  return [
    [
      'Outcome',
      `A cigarette or lapse within ${horizonPhrase(horizon)} of ${POINT_PHRASES[points]}, whether logged or told in a trial’s outcome survey. A point with none counts only on a day with a report or answer.`,
    ],
    ['Timing', 'A score reads only what had been received by its time.'],
    ...sources.map((source): [string, string] => [SOURCE_TITLES[source], SOURCE_METHODS[source]]),
    ...(stacks ? [stacking] : []),
    [
      'Model',
      'Logistic regression at the natural prevalence. The penalty on each source’s weights is set by the evidence in the training people. A model without the person’s own rate is fitted with an intercept for each training person, and averages over them for a new one.',
    ],
    [
      'Split',
      `${folds} folds by person. The threshold gives the training people ${alertsPerDay} alerts a day.`,
    ],
  ];
}
