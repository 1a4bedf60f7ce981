import { STATUSES, type Status } from '../../core/records.ts';
import { calibrated } from '../../evaluation/calibration.ts';
import type { Linear } from '../../learners/logistic.ts';
import type { HeadScores } from './members.ts';
import { RECIPES } from './models.ts';

/** For each post, in the order of `STATUSES`. They add up to 1. */
export type Chances = [quit: Float64Array, smoking: Float64Array, unclear: Float64Array];

/** What calibration reads: for each head, the mean of the members' log-odds. */
export function blended(model: string, members: readonly HeadScores[]): HeadScores {
  return members[0].map((first, head) =>
    first.map((_, i) => {
      let total = 0;
      for (const scores of members) total += scores[head][i];
      return RECIPES[model]?.isClassic ? Math.asinh(total) : total / members.length;
    }),
  );
}

/** With one head, all that is not quit is unclear. */
export function chancesFrom(scores: HeadScores, calibration: readonly Linear[]): Chances {
  const [quit, smokingIfNot] = calibration.map((own, head) => calibrated(own, [scores[head]]));
  const smoking = quit.map((chance, i) => (1 - chance) * (smokingIfNot?.[i] ?? 0));
  return [quit, smoking, quit.map((chance, i) => 1 - chance - smoking[i])];
}

/** Quit if that is more likely than not; otherwise the likelier of the other two. */
export function statusAt([quit, smoking, unclear]: Chances, i: number): Status {
  return STATUSES[quit[i] >= 0.5 ? 0 : smoking[i] > unclear[i] ? 1 : 2];
}
