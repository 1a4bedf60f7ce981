import type { Rows } from '../../core/numbers.ts';
import { DAY } from '../../core/time.ts';
import { riskFrom } from '../../evaluation/calibration.ts';
import type { Predictions } from '../../evaluation/cross-validate.ts';
import { type Examples, tally } from '../../evaluation/examples.ts';
import { columnOf } from '../../learners/matrix.ts';
import { clockBaseline, ownRateBaseline } from './baselines.ts';
import type { Dataset } from './dataset.node.ts';
import type { Fitted, Job } from './fit.node.ts';
import { confirmedByPerson, sightOf } from './held-out.ts';
import { fitPersonal, personalLogOdds } from './personal.ts';

/** The folds of one evaluation, each with its fitted variants. */
export type Outcome = { job: Job; fitted: Fitted[] }[];

/** One output of one evaluation, in the form that the shared metrics take. */
export interface Tested {
  examples: Examples;
  predictions: Predictions;
  /** The tested photos that have this label. */
  rows: Rows;
}

/** The risks of a fit's test photos. With `adapts`, each person's training photos personalise them. */
function risksOf(
  { data }: Dataset,
  { heldOut, target, tuning }: Fitted,
  output: number,
  adapts: boolean,
): number[] {
  const confirmed = adapts
    ? confirmedByPerson(heldOut, data.labels, data.person, output, tuning[output])
    : [];
  const personal = new Map(
    [...confirmed].map(([person, own]) => [person, fitPersonal(own, tuning[output].personalVariance)]),
  );
  return Array.from(target.rows, (row, index) => {
    const sight = sightOf(target, index, output, tuning[output]);
    const own = personal.get(data.person[row]);
    return riskFrom(own ? personalLogOdds(own, sight) : sight.logOdds);
  });
}

export function testedOutput(dataset: Dataset, outcome: Outcome, output: number): Tested {
  const { data, photos, rows } = dataset;
  const labels = columnOf(data.labels, output);
  const examples: Examples = {
    person: data.person,
    time: Float64Array.from(photos, ({ time }) => time),
    personDay: rows.map((row) => data.person[row] * 2 ** 16 + Math.floor(photos[row].wall / DAY)),
    label: Uint8Array.from(labels, (label) => Number(label === 1)),
    event: rows,
  };
  const labelled = (part: Rows): Rows => part.filter((row) => labels[row] >= 0);
  const predictions: Predictions = {
    fold: rows.map(() => -1),
    training: outcome.map(({ job }) => tally(examples, labelled(job.train))),
    models: new Map(),
  };
  outcome.forEach(({ job, fitted }, fold) => {
    const record = (name: string, risks: ArrayLike<number>): void => {
      const own = predictions.models.get(name) ?? {
        risk: new Float64Array(rows.length).fill(Number.NaN),
        thresholds: outcome.map(() => 0.5),
      };
      predictions.models.set(name, own);
      for (const [index, row] of job.test.entries()) own.risk[row] = risks[index];
    };
    for (const row of job.test) predictions.fold[row] = fold;
    for (const own of fitted)
      record(
        own.name,
        risksOf(dataset, own, output, job.known && job.personalises && own.name !== 'no-participant'),
      );
    record('time-of-day', Array.from(job.test, clockBaseline(photos, labels, job.train)));
    record('own-rate', Array.from(job.test, ownRateBaseline(photos, labels, data.person, job.train)));
  });
  return { examples, predictions, rows: labelled(rows).filter((row) => predictions.fold[row] >= 0) };
}
