import { type Rows, take } from '../../core/numbers.ts';
import { HOUR } from '../../core/time.ts';
import { riskFrom } from '../../evaluation/calibration.ts';
import { fitRates } from '../../learners/rates.ts';
import { STREAMS } from './cues.ts';
import type { Fused, View } from './fusion.ts';
import { DAY_ONE_RULE } from './rule.ts';
import { distanceOf, type Moment, STREAM_FADES } from './terms.ts';

export type Risks = Pick<Fused, 'train' | 'test'>;

export const BASELINE_PHRASES = {
  'time-of-day': 'time of day',
  missingness: 'the pattern of missing data',
  'own-rate': 'the person’s own rate so far',
};

/** Which sources had spoken lately, whatever they said. */
function missingnessLevel({ time, answers, latest }: Moment): number {
  let level = Number(Object.values(answers).some((answer) => time - answer.time < HOUR));
  for (const name of STREAMS)
    level = 2 * level + Number(time - (latest[name]?.time ?? 0) < STREAM_FADES[name]);
  return level;
}

export function byMissingness({ examples, moments }: View, train: Rows, test: Rows): Risks {
  const [known, unknown] = [train, test].map((rows) =>
    Float64Array.from(rows, (row) => missingnessLevel(moments[row])),
  );
  const logOdds = fitRates(known, take(examples.label, train), 2 ** (STREAMS.length + 1));
  const risks = (levels: Float64Array): Float64Array => levels.map((level) => riskFrom(logOdds[level]));
  return { train: risks(known), test: risks(unknown) };
}

export function byDayOneRule(moments: readonly Moment[]): Float64Array {
  const { intercept, terms } = DAY_ONE_RULE;
  return Float64Array.from(moments, (moment) =>
    riskFrom(terms.reduce((total, term) => total + term.weight * distanceOf(term, moment), intercept)),
  );
}
