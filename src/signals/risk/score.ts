import { riskFrom } from '../../evaluation/calibration.ts';
import type { Scorer } from './card.ts';
import type { Subject } from './circumstances.ts';
import type { Latest, Score } from './cues.ts';
import type { Memory } from './memory.ts';
import { reasonsFor } from './reasons.ts';
import { DAY_ONE_RULE } from './rule.ts';
import { distanceOf, type Moment, momentOf } from './terms.ts';

export type { Subject };

/** The risk at a moment, and the distances of the terms behind it. */
export function assess({ intercept, terms }: Scorer, moment: Moment): { risk: number; distances: number[] } {
  const distances = terms.map((term) => distanceOf(term, moment));
  const logOdds = terms.reduce((total, { weight }, index) => total + weight * distances[index], intercept);
  return { risk: riskFrom(logOdds), distances };
}

/** `memory` and `latest` must hold only what had been received by `time`. With no `scorer` it is the day-one rule. */
export function riskAt(
  scorer: Scorer | undefined,
  memory: Memory,
  subject: Subject,
  time: number,
  latest: Latest,
): Score {
  const used = scorer ?? DAY_ONE_RULE;
  const { risk, distances } = assess(used, momentOf(memory, subject, time, latest));
  return { risk, fitted: scorer !== undefined, reasons: reasonsFor(used.terms, distances) };
}
