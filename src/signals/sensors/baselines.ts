import { type Rows, sum, take } from '../../core/numbers.ts';
import { MINUTE } from '../../core/time.ts';
import type { Learner, Model } from '../../evaluation/fitting.ts';
import { fitRates } from '../../learners/rates.ts';
import type { Labelled } from './labels.ts';
import type { Member } from './members.ts';
import { countBits, slotOfDay, WINDOW_MS, WINDOWS_PER_DAY, type Windows } from './windows.ts';

export const BASELINE_PHRASES = {
  'time-of-day': 'time of day',
  missingness: 'the pattern of missing data',
  'own-rate': 'the person’s own rate so far',
};

/** Minutes. Held-out people decide the mix, so the baseline is as sharp as routines really are. */
const CLOCK_BANDWIDTHS = [5, 30, 120];
/** A new person's rate starts at everyone's, with the weight of this many windows. */
const PRIOR_WINDOWS = 100;
const MISSINGNESS_LEVELS = 16 * 16 * 4 * 2;

/** A learner so quick that it runs in the calling process. */
function instant(
  name: string,
  learn: (train: Rows) => { score: (row: number) => number; fitted?: Member },
): Learner<Member> {
  return {
    name,
    cost: { train: 0, score: 0 },
    async fit({ train, heldOut, target }) {
      const { score, fitted } = learn(train);
      const scores = (rows: Rows): Float64Array => new Float64Array(rows).map(score);
      return { heldOut: scores(heldOut), target: scores(target), rounds: 1, fitted };
    },
  };
}

export function clockLearners(windows: Windows, { label }: Labelled): Learner<Member>[] {
  return CLOCK_BANDWIDTHS.map((minutes) =>
    instant(`clock-${minutes}`, (train) => {
      const slots = train.map((row) => slotOfDay(windows, row));
      const logOdds = fitRates(slots, take(label, train), WINDOWS_PER_DAY, (minutes * MINUTE) / WINDOW_MS);
      return { score: (row) => logOdds[slotOfDay(windows, row)], fitted: { kind: 'clock', logOdds } };
    }),
  );
}

/** Which sensors spoke, why, in how many minutes, and whether in the last: all but the values. */
function missingnessLevel({ sensors, triggers, minutes }: Windows, row: number): number {
  return ((sensors[row] * 16 + triggers[row]) * 4 + (5 - countBits(minutes[row]))) * 2 + (minutes[row] >> 4);
}

export function baselineModels(
  windows: Windows,
  labelled: Labelled,
  clocks: Learner<Member>[],
): Model<Member>[] {
  const { label, eventsSoFar, windowsSoFar } = labelled;
  const missingness = instant('missingness', (train) => {
    const logOdds = fitRates(
      train.map((row) => missingnessLevel(windows, row)),
      take(label, train),
      MISSINGNESS_LEVELS,
    );
    return { score: (row) => logOdds[missingnessLevel(windows, row)] };
  });
  const ownRate = instant('own-rate', (train) => {
    const usual = sum(take(eventsSoFar, train)) / (sum(take(windowsSoFar, train)) + 1);
    const prior = PRIOR_WINDOWS * Math.max(usual, 1 / PRIOR_WINDOWS ** 2);
    return { score: (row) => Math.log((eventsSoFar[row] + prior) / (windowsSoFar[row] + PRIOR_WINDOWS)) };
  });
  return [
    { name: 'time-of-day', members: clocks },
    { name: 'missingness', members: [missingness] },
    { name: 'own-rate', members: [ownRate] },
  ];
}
