import { type Rows, range, take } from '../../core/numbers.ts';
import { HOUR } from '../../core/time.ts';
import { calibrated, riskFrom } from '../../evaluation/calibration.ts';
import { fitRates } from '../../learners/rates.ts';
import { STREAMS } from './cues.ts';
import type { Fused, View } from './fusion.ts';
import { distancesOf, type Moments } from './moments.ts';
import { DAY_ONE_RULE } from './rule.ts';
import { STREAM_FADES } from './terms.ts';

export type Risks = Pick<Fused, 'train' | 'test'>;

export const BASELINE_PHRASES = {
  'time-of-day': 'time of day',
  missingness: 'the pattern of missing data',
  'own-rate': 'the person’s own rate so far',
};

/** Which sources had spoken lately, whatever they said. */
function missingnessLevel({ time, answered, latest }: Moments, row: number): number {
  let level = Number(time[row] - answered[row] < HOUR);
  for (const name of STREAMS)
    level = 2 * level + Number(time[row] - (latest[name]?.[row]?.time ?? 0) < STREAM_FADES[name]);
  return level;
}

export function byMissingness({ examples, moments }: View, train: Rows, test: Rows): Risks {
  const [known, unknown] = [train, test].map((rows) => rows.map((row) => missingnessLevel(moments, row)));
  const risks = fitRates(known, take(examples.label, train), 2 ** (STREAMS.length + 1)).map(riskFrom);
  return { train: take(risks, known), test: take(risks, unknown) };
}

export function byDayOneRule(moments: Moments): Float64Array {
  const { intercept, terms } = DAY_ONE_RULE;
  const rows = range(moments.time.length);
  const distances = terms.map((term) => distancesOf(term, moments, rows));
  return calibrated({ weights: terms.map(({ weight }) => weight), intercept }, distances);
}
