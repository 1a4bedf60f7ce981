import type { Rows } from '../../core/numbers.ts';
import type { Method } from './equations.ts';
import { ALPHA, type Correction, type Estimate, estimateOf, orNothing } from './fit.ts';
import { type Points, weightOf } from './points.ts';
import { designOfTallies, fitTallies, type Pair, type Tally, THE_EFFECT } from './tallies.ts';

export interface ArmSummary {
  /** Randomised to it. */
  points: number;
  missing: number;
  /** Of the outcomes that are known, each weighted by the inverse of its assignment's chance. */
  mean: number;
}

export interface Scenario extends Estimate {
  /** What the missing outcomes of each assignment are taken to average; null leaves them out. */
  treated: number | null;
  untreated: number | null;
}

/** Every figure is the average effect, without controls. */
export interface Sensitivity {
  /** Missing left out; all lowest; all highest; and the two extremes, which bound the effect. */
  scenarios: Scenario[];
  /** The treated points' missing outcomes run from lowest to highest, and the others' are left out. */
  curve: Scenario[];
  /** The point of that curve nearest the observed mean at which a clear effect stops being clear. */
  tipping: number | null;
}

const STEPS = 20;

export function byAssignment(
  { treated, outcome, probability }: Points,
  rows: Rows,
): Record<'treated' | 'untreated', ArmSummary> {
  const [points, missing, total, weights] = [0, 1, 2, 3].map(() => [0, 0]);
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    points[treated[row]]++;
    if (Number.isNaN(outcome[row])) missing[treated[row]]++;
    else {
      const weight = weightOf(treated[row], probability[row], 0.5);
      weights[treated[row]] += weight;
      total[treated[row]] += weight * outcome[row];
    }
  }
  const summary = (arm: number): ArmSummary => ({
    points: points[arm],
    missing: missing[arm],
    mean: total[arm] / weights[arm],
  });
  return { treated: summary(1), untreated: summary(0) };
}

export function sensitivityOf(
  tallies: readonly Pair<Tally>[],
  [low, high]: Pair<number>,
  settings: { method: Method; correction: Correction; numerator: number },
): Sensitivity {
  const method = settings.method === 'wcls' ? 'wcls' : 'emee';
  const under = (treated?: number, untreated?: number): Scenario[] => {
    const design = designOfTallies(tallies, settings.numerator, [untreated, treated]);
    const found = orNothing(() => estimateOf(fitTallies(method, design, settings.correction), THE_EFFECT));
    return found ? [{ treated: treated ?? null, untreated: untreated ?? null, ...found }] : [];
  };
  const [asAnswered] = under();
  const holds = (value: number): boolean =>
    under(value).some(({ p, estimate }) => p < ALPHA && estimate * asAnswered.estimate > 0);
  const tipping = (): number | null => {
    if (!(asAnswered?.p < ALPHA)) return null;
    const sumOf = (part: keyof Tally): number => tallies.reduce((total, pair) => total + pair[1][part], 0);
    let [near, far] = [sumOf('total') / sumOf('answered'), asAnswered.estimate < 0 ? high : low];
    if (holds(far)) return null;
    for (let halvings = 0; halvings < 14; halvings++) {
      const middle = (near + far) / 2;
      if (holds(middle)) near = middle;
      else far = middle;
    }
    return far;
  };
  return {
    scenarios: [under(), under(low, low), under(high, high), under(low, high), under(high, low)].flat(),
    curve: Array.from({ length: STEPS + 1 }, (_, step) => under(low + ((high - low) * step) / STEPS)).flat(),
    tipping: tipping(),
  };
}
