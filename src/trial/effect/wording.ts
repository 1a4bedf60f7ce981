// What the terminal, the report and the dashboard all say of an analysis.
import { capitalise, fixed, percent, whole } from '../../core/text.ts';
import type { Analysis } from './analysis.ts';
import { ALPHA, type Estimate } from './fit.ts';
import type { Scenario, Sensitivity } from './missing.ts';
import type { TermEstimate } from './model.ts';

type Scaled = Pick<Analysis, 'scale'>;

export const METHOD_NAMES = {
  wcls: 'Weighted and centred least squares (WCLS)',
  emee: 'Estimator of the marginal excursion effect (EMEE)',
  emee2: 'EMEE with the assignment always centred',
};

/** Three decimals, or three digits of a number too small for that. */
export function figure(value: number): string {
  return value !== 0 && Math.abs(value) < 0.01 ? value.toPrecision(3) : fixed(value);
}

export function pValue(p: number): string {
  return p < 0.001 ? '<0.001' : fixed(p);
}

export function measureOf({ scale }: Scaled): string {
  return scale === 'difference' ? 'Difference' : 'Relative risk';
}

/** On the scale that people read: a relative risk, and not its logarithm. */
export function readable({ scale }: Scaled, value: number): number {
  return scale === 'difference' ? value : Math.exp(value);
}

export function withInterval(analysis: Scaled, { estimate, lower, upper }: Estimate): string {
  const [middle, low, high] = [estimate, lower, upper].map((value) => figure(readable(analysis, value)));
  return `${middle} (${low} to ${high})`;
}

function outcomeLevel({ scale }: Scaled, mean: number): string {
  return scale === 'difference' ? figure(mean) : `${fixed(100 * mean, 1)}%`;
}

export function headlineOf(analysis: Analysis): string {
  const { estimate, p } = analysis.average;
  if (p >= ALPHA) return 'There is no clear effect of being assigned a prompt.';
  const size =
    analysis.scale === 'difference' ? figure(Math.abs(estimate)) : percent(Math.abs(Math.expm1(estimate)));
  const what = analysis.scale === 'difference' ? 'the outcome' : 'the chance of the outcome';
  return `Being assigned a prompt ${estimate < 0 ? 'lowered' : 'raised'} ${what} by ${size}.`;
}

export function detailOf(analysis: Analysis): string {
  const { average, points, people } = analysis;
  const p = pValue(average.p).replace(/^(<?)/, (sign) => `${sign || '='} `);
  return `${measureOf(analysis)} with its 95% interval: ${withInterval(analysis, average)}, p ${p}, from ${whole(points.analysed)} decision points of ${whole(people)} people.`;
}

export function scenarioName({ treated, untreated }: Scenario): string {
  const [one, other] = [treated, untreated].map((value) => Number(value?.toPrecision(4)));
  if (treated === null) return 'Left out';
  return one === other ? `All ${one}` : `${one} if treated, ${other} if not`;
}

/** How much the conclusion rests on outcomes that nobody reported. */
export function robustnessOf(analysis: Analysis): string {
  const { sensitivity, assignments } = analysis;
  if (!sensitivity) return 'No outcome is missing.';
  const [treated, untreated] = [assignments.treated, assignments.untreated].map(({ missing, points }) =>
    percent(missing / points),
  );
  const start = `The outcome is missing at ${treated} of treated points and ${untreated} of the others.`;
  const [{ estimate, p } = analysis.average] = sensitivity.scenarios;
  if (p >= ALPHA) return `${start} Without controls, the answers alone show no clear effect.`;
  if (sensitivity.scenarios.every((own) => own.p < ALPHA && own.estimate * estimate > 0))
    return `${start} Without controls, the effect stays clear even in the worst case.`;
  if (sensitivity.tipping === null)
    return `${start} Without controls, the effect stays clear whatever the treated points’ missing outcomes were, if the others’ were like those answered.`;
  return `${start} Without controls, the effect would no longer be clear if the treated points’ missing outcomes averaged ${outcomeLevel(analysis, sensitivity.tipping)}, against ${outcomeLevel(analysis, assignments.treated.mean)} among those answered.`;
}

// Tables of text, each with its header first.

export function termRows(terms: readonly TermEstimate[]): string[][] {
  return [
    ['Term', 'Estimate', 'SE', '95% interval', 'p'],
    ...terms.map(({ term, estimate, se, lower, upper, p }) => [
      term,
      figure(estimate),
      figure(se),
      `${figure(lower)} to ${figure(upper)}`,
      pValue(p),
    ]),
  ];
}

export function assignmentRows(analysis: Analysis): string[][] {
  return [
    ['Assignment', 'Points', 'Missing', 'Mean'],
    ...Object.entries(analysis.assignments).map(([name, { points, missing, mean }]) => [
      capitalise(name),
      whole(points),
      `${whole(missing)} (${percent(missing / points)})`,
      outcomeLevel(analysis, mean),
    ]),
  ];
}

export function scenarioRows(analysis: Scaled, { scenarios }: Sensitivity): string[][] {
  return [
    ['Missing outcomes', `${measureOf(analysis)} (95% interval)`, 'p'],
    ...scenarios.map((own) => [scenarioName(own), withInterval(analysis, own), pValue(own.p)]),
  ];
}
