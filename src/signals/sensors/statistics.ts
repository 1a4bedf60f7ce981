import { quantile, type Rows } from '../../core/numbers.ts';
import type { Random } from '../../core/random.ts';
import type { Sensor } from '../../core/records.ts';
import { dot, type Matrix } from '../../learners/matrix.ts';
import { withSensorsHidden } from './augment.ts';
import { axesOf, type Input, readSeries, type Series, sensorsAmong } from './series.ts';
import { cellsOf, STEPS, STEPS_PER_MINUTE, slotOfDay, type Windows } from './windows.ts';

// Saved trees refer to these by position, so changing either list changes the model format.
const OF_A_SERIES = [
  'mean',
  'deviation',
  'min',
  'q25',
  'median',
  'q75',
  'max',
  'iqr',
  'skew',
  'change',
  'median_change',
  'autocorrelation',
  'late_shift',
  'late_change',
];
const OF_THREE_AXES = [
  'xy',
  'yz',
  'zx',
  'spread',
  'x_share',
  'y_share',
  'z_share',
  'x_tilt',
  'y_tilt',
  'z_tilt',
];

const lengths = new Float64Array(STEPS);
const axes = [0, 1, 2].map(() => new Float64Array(STEPS));
const present = new Float64Array(STEPS);
const changes = new Float64Array(STEPS);
const ordered = new Float64Array(STEPS);
const orderedUpTo = Array.from({ length: STEPS + 1 }, (_, count) => ordered.subarray(0, count));

/** The first `count` values in order, valid until the next call. For so few, this beats the built-in sort. */
function inOrder(values: Float64Array, count: number): Float64Array {
  for (let i = 0; i < count; i++) {
    const value = values[i];
    let at = i;
    for (; at > 0 && ordered[at - 1] > value; at--) ordered[at] = ordered[at - 1];
    ordered[at] = value;
  }
  return orderedUpTo[count];
}

function seriesOf(sensor: Sensor): Series[] {
  return sensor === 'light' ? ['light'] : [...axesOf(sensor), sensor];
}

export function statisticNames(inputs: readonly Input[]): string[] {
  const ofSensor = (sensor: Sensor): string[] => [
    ...seriesOf(sensor).flatMap((name) => OF_A_SERIES.map((statistic) => `${name}.${statistic}`)),
    ...(sensor === 'light' ? [] : OF_THREE_AXES.map((statistic) => `${sensor}.${statistic}`)),
  ];
  return [...sensorsAmong(inputs).flatMap(ofSensor), ...(inputs.includes('time') ? ['time'] : [])];
}

/** Over the readings there are; gaps are skipped, not filled. "Late" is the last minute. */
function describeSeries(series: Float64Array, out: Float32Array, at: number): void {
  let count = 0;
  let total = 0;
  let lateFrom = 0;
  for (let step = 0; step < STEPS; step++) {
    if (Number.isNaN(series[step])) continue;
    present[count++] = series[step];
    total += series[step];
    if (step < STEPS - STEPS_PER_MINUTE) lateFrom = count;
  }
  if (count === 0) return;
  const mean = total / count;
  let [squares, cubes, lagged, moved, lateTotal, lateMoved] = [0, 0, 0, 0, 0, 0];
  for (let i = 0; i < count; i++) {
    const centred = present[i] - mean;
    squares += centred * centred;
    cubes += centred * centred * centred;
    if (i >= lateFrom) lateTotal += centred;
    if (i === 0) continue;
    changes[i - 1] = Math.abs(present[i] - present[i - 1]);
    lagged += centred * (present[i - 1] - mean);
    moved += changes[i - 1];
    if (i >= lateFrom) lateMoved += changes[i - 1];
  }
  const deviation = Math.sqrt(squares / count);
  const varies = deviation > 1e-9;
  const sorted = inOrder(present, count);
  const [q25, q75] = [quantile(sorted, 0.25), quantile(sorted, 0.75)];
  out[at] = mean;
  out[at + 1] = deviation;
  out[at + 2] = sorted[0];
  out[at + 3] = q25;
  out[at + 4] = quantile(sorted, 0.5);
  out[at + 5] = q75;
  out[at + 6] = sorted[count - 1];
  out[at + 7] = q75 - q25;
  out[at + 8] = varies ? cubes / count / (deviation * deviation * deviation) : 0;
  out[at + 9] = moved / (count - 1);
  out[at + 10] = quantile(inOrder(changes, count - 1), 0.5);
  out[at + 11] = varies ? lagged / squares : 0;
  out[at + 12] = lateTotal / (count - lateFrom);
  out[at + 13] = lateMoved / (count - Math.max(1, lateFrom));
}

/** Takes the mean of the first `count` values off them, and returns it. */
function centre(values: Float64Array, count: number): number {
  let total = 0;
  for (let i = 0; i < count; i++) total += values[i];
  const mean = total / count;
  for (let i = 0; i < count; i++) values[i] -= mean;
  return mean;
}

function meanProduct(a: Float64Array, b: Float64Array, count: number): number {
  let total = 0;
  for (let i = 0; i < count; i++) total += a[i] * b[i];
  return total / count;
}

/** How the axes move together, how movement is shared among them, and where the mean points. */
function describeAxes(out: Float32Array, at: number): void {
  const [x, y, z] = axes;
  let count = 0;
  for (let step = 0; step < STEPS; step++) {
    if (Number.isNaN(x[step] + y[step] + z[step])) continue;
    x[count] = x[step];
    y[count] = y[step];
    z[count++] = z[step];
  }
  if (count === 0) return;
  const means = axes.map((axis) => centre(axis, count));
  const variances = axes.map((axis) => meanProduct(axis, axis, count));
  const ratio = (part: number, of: number): number => (of > 1e-12 ? part / of : 0);
  const spread = variances[0] + variances[1] + variances[2];
  const length = Math.sqrt(dot(means, means));
  out[at + 3] = Math.sqrt(spread);
  for (let a = 0; a < 3; a++) {
    const b = (a + 1) % 3;
    out[at + a] = ratio(meanProduct(axes[a], axes[b], count), Math.sqrt(variances[a] * variances[b]));
    out[at + 4 + a] = ratio(variances[a], spread);
    out[at + 7 + a] = ratio(Math.abs(means[a]), length);
  }
}

/** One row for each window, with the columns of `statisticNames`. */
export function windowStatistics(
  windows: Windows,
  rows: Rows,
  inputs: readonly Input[],
  augment?: Random,
): Matrix {
  const columns = statisticNames(inputs).length;
  const values = new Float32Array(rows.length * columns).fill(Number.NaN);
  const sensors = sensorsAmong(inputs).map(seriesOf);
  let at = 0;
  for (const row of rows) {
    const cells = augment ? withSensorsHidden(cellsOf(windows, row), augment) : cellsOf(windows, row);
    for (const names of sensors) {
      for (let index = 0; index < names.length; index++, at += OF_A_SERIES.length) {
        const series = axes[index] ?? lengths;
        readSeries(cells, names[index], series);
        describeSeries(series, values, at);
      }
      if (names.length === 1) continue;
      describeAxes(values, at);
      at += OF_THREE_AXES.length;
    }
    if (inputs.includes('time')) values[at++] = slotOfDay(windows, row);
  }
  return { rows: rows.length, columns, values };
}
