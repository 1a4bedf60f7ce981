import type { Protocol } from './protocol.ts';

/** The surveys that measure a trial's outcomes, in any version of its protocol. */
export function outcomeSurveys(protocols: readonly Protocol[]): Set<string> {
  return new Set(
    protocols
      .flatMap(({ intervention, follow_ups }) => [intervention?.outcome?.survey, follow_ups?.survey])
      .filter((survey) => survey !== undefined),
  );
}
