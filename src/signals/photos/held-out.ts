import { groupRows, mean, type Rows, range, sigmoid, sum } from '../../core/numbers.ts';
import { calibrated, fitCalibration } from '../../evaluation/calibration.ts';
import { logLoss } from '../../evaluation/metrics.ts';
import { auc } from '../../evaluation/ranking.ts';
import type { Linear } from '../../learners/logistic.ts';
import type { Matrix } from '../../learners/matrix.ts';
import { type ConfirmedSight, fitPersonal, personalLogOdds, type Sight } from './personal.ts';
import { sightIn } from './sight.ts';

const PERSONAL_VARIANCES = [0, 2, 6];

/** A model's raw log-odds and its embedding, a row for each of `rows`. */
export interface Scored {
  rows: Rows;
  logOdds: Matrix;
  embedding: Matrix;
}

/** What held-out photos decide for one output. */
export interface OutputTuning {
  slope: number;
  intercept: number;
  personalVariance: number;
  heldOutAuc: number;
}

const UNTUNED: OutputTuning = { slope: 1, intercept: 0, personalVariance: 2, heldOutAuc: Number.NaN };

export function sightOf(
  { logOdds, embedding }: Omit<Scored, 'rows'>,
  index: number,
  output: number,
  tuning: Pick<OutputTuning, 'slope' | 'intercept'>,
): Sight {
  const rowOf = ({ values, columns }: Matrix): Float32Array =>
    values.subarray(index * columns, (index + 1) * columns);
  return sightIn({ output: rowOf(logOdds), embedding: rowOf(embedding) }, output, tuning);
}

/** Each person's labelled photos among those scored, in order of time. */
export function confirmedByPerson(
  scored: Scored,
  labels: Matrix,
  person: Int32Array,
  output: number,
  tuning: OutputTuning,
): Map<number, (ConfirmedSight & { row: number })[]> {
  const labelAt = (index: number): number => labels.values[scored.rows[index] * labels.columns + output];
  const labelled = range(scored.rows.length)
    .filter((index) => labelAt(index) >= 0)
    .sort((a, b) => scored.rows[a] - scored.rows[b]);
  const groups = [
    ...groupRows(
      labelled,
      scored.rows.map((row) => person[row]),
    ),
  ];
  return new Map(
    groups.map(([own, indices]) => [
      own,
      Array.from(indices, (index) => ({
        ...sightOf(scored, index, output, tuning),
        label: labelAt(index),
        row: scored.rows[index],
      })),
    ]),
  );
}

interface Calibrated {
  scores: Float64Array;
  truth: Float64Array;
  calibration: Linear;
}

/** Undefined if the photos with this label are of one class. */
function calibrate(
  { rows, logOdds }: Omit<Scored, 'embedding'>,
  labels: Matrix,
  output: number,
): Calibrated | undefined {
  const known = range(rows.length).filter((i) => labels.values[rows[i] * labels.columns + output] >= 0);
  const truth = new Float64Array(known).map((i) => labels.values[rows[i] * labels.columns + output]);
  const scores = new Float64Array(known).map((i) => logOdds.values[i * logOdds.columns + output]);
  if (!truth.includes(0) || !truth.includes(1)) return undefined;
  return { scores, truth, calibration: fitCalibration([scores], truth) };
}

function tuningFrom({ scores, truth, calibration: { weights, intercept } }: Calibrated): OutputTuning {
  return { ...UNTUNED, slope: weights[0], intercept, heldOutAuc: auc(scores, truth) };
}

/** The log loss that remains after calibration, so that an output with no signal sways no choice. */
export function heldOutLoss(scored: Omit<Scored, 'embedding'>, labels: Matrix): number {
  const outputs = Array.from(
    { length: labels.columns },
    (_, output) => calibrate(scored, labels, output) ?? [],
  ).flat();
  return sum(
    outputs.map(({ scores, truth, calibration }) => logLoss(calibrated(calibration, [scores]), truth)),
  );
}

/** The variance under which each person's earlier photos best foretell their later ones. */
function choosePersonalVariance(people: ConfirmedSight[][]): number {
  const lossWith = (variance: number): number =>
    mean(
      people.map((own) => {
        const cut = Math.floor((2 * own.length) / 3);
        const personal = fitPersonal(own.slice(0, cut), variance);
        const later = own.slice(cut);
        return logLoss(
          later.map((sight) => sigmoid(personalLogOdds(personal, sight))),
          later.map(({ label }) => label),
        );
      }),
    );
  const losses = PERSONAL_VARIANCES.map(lossWith);
  return PERSONAL_VARIANCES[losses.indexOf(Math.min(...losses))] ?? 0;
}

export function tuneOutputs(
  heldOut: Scored,
  labels: Matrix,
  person: Int32Array,
  personalises: boolean,
): OutputTuning[] {
  return Array.from({ length: labels.columns }, (_, output) => {
    const found = calibrate(heldOut, labels, output);
    const tuning = found ? tuningFrom(found) : UNTUNED;
    if (!personalises) return tuning;
    return {
      ...tuning,
      personalVariance: choosePersonalVariance([
        ...confirmedByPerson(heldOut, labels, person, output, tuning).values(),
      ]),
    };
  });
}
