import { riskFrom } from '../../evaluation/calibration.ts';
import type { Scorer } from './card.ts';
import type { Subject } from './circumstances.ts';
import type { Latest, Score } from './cues.ts';
import type { Memory } from './memory.ts';
import { reasonsFor } from './reasons.ts';
import { DAY_ONE_RULE } from './rule.ts';
import { distanceOf, momentOf } from './terms.ts';

export type { Subject };

/** `memory` and `latest` must hold only what had been received by `time`. With no `scorer` it is the day-one rule. */
export function riskAt(
  scorer: Scorer | undefined,
  memory: Memory,
  subject: Subject,
  time: number,
  latest: Latest,
): Score {
  const { intercept, terms } = scorer ?? DAY_ONE_RULE;
  const moment = momentOf(memory, subject, time, latest);
  const distances = terms.map((term) => distanceOf(term, moment));
  const logOdds = terms.reduce((total, { weight }, index) => total + weight * distances[index], intercept);
  return { risk: riskFrom(logOdds), fitted: scorer !== undefined, reasons: reasonsFor(terms, distances) };
}
