import { clamp, type Rows } from '../../core/numbers.ts';
import type { Random } from '../../core/random.ts';
import { AXES, type Sensor } from '../../core/records.ts';
import { carriedOtherwise } from './augment.ts';
import { axesOf, type Input, readSeries, type Series, sensorsAmong } from './series.ts';
import { cellsOf, STEPS, slotOfDay, WINDOWS_PER_DAY, type Windows } from './windows.ts';

export interface Column {
  series: Series;
  /**
   * If set, the column is movement: the signed log(1 + d / unit) of each reading's distance d from
   * the window's mean. A tremor and a stride, a hundred times apart, then both show.
   */
  unit?: number;
  mean: number;
  /** 0 marks a column that training learned nothing about; it stays zero. */
  deviation: number;
}

/** How a window becomes a network's input: these columns, in this order. */
export interface Encoding {
  columns: Column[];
  /** For each of these sensors, a column of 1 where the window lacks it. */
  flags: Sensor[];
  /** Two columns (sine, cosine), one from −1 at midnight to 1 at the next, or none. */
  time: 'circle' | 'line' | 'none';
}

/** Small but real movement, in each sensor's units. */
const MOVEMENT_UNIT = { acc: 0.4, gyro: 0.15, mag: 2 };
/** Scaled values are held within this, so that one glitch cannot swamp a batch. */
const MOST_DEVIATIONS = 8;
const TIME_COLUMNS = { circle: 2, line: 1, none: 0 };
/** Training hides the time of this share of windows, or a network learns events by their clock time. */
const TIME_HIDDEN = 0.5;

const values = new Float64Array(STEPS);

export function widthOf({ columns, flags, time }: Encoding): number {
  return columns.length + flags.length + TIME_COLUMNS[time];
}

function lacks(cells: Float32Array, sensor: Sensor): boolean {
  const axes = AXES[sensor];
  for (let at = axes[0] * STEPS; at < (axes[0] + axes.length) * STEPS; at++)
    if (!Number.isNaN(cells[at])) return false;
  return true;
}

/** Fills `values`, where a gap repeats the reading before it. False if there is no reading. */
function readColumn(cells: Float32Array, { series, unit }: Pick<Column, 'series' | 'unit'>): boolean {
  readSeries(cells, series, values);
  let first = 0;
  while (first < STEPS && Number.isNaN(values[first])) first++;
  if (first === STEPS) return false;
  let total = 0;
  for (let step = 0; step < STEPS; step++) {
    if (Number.isNaN(values[step])) values[step] = values[step < first ? first : step - 1];
    total += values[step];
  }
  if (unit === undefined) return true;
  for (let step = 0; step < STEPS; step++) {
    const distance = (values[step] - total / STEPS) / unit;
    values[step] = Math.sign(distance) * Math.log(1 + Math.abs(distance));
  }
  return true;
}

function columnsOf(sensor: Sensor): Pick<Column, 'series' | 'unit'>[] {
  const levels = axesOf(sensor).map((series) => ({ series }));
  if (sensor === 'light') return levels;
  // A gyroscope has no level to speak of: at rest it reads zero.
  return [
    ...(sensor === 'gyro' ? [] : levels),
    ...levels.map((level) => ({ ...level, unit: MOVEMENT_UNIT[sensor] })),
  ];
}

/** `reduced` gives the paper's columns: one for each sensor, and one for the time. */
export function fitEncoding(
  windows: Windows,
  rows: Rows,
  inputs: readonly Input[],
  reduced: boolean,
): Encoding {
  const sensors = sensorsAmong(inputs);
  const columns = sensors
    .flatMap((sensor) => (reduced ? [{ series: sensor }] : columnsOf(sensor)))
    .map((column) => {
      let [count, total, squares] = [0, 0, 0];
      for (const row of rows) {
        if (!readColumn(cellsOf(windows, row), column)) continue;
        count += STEPS;
        for (let step = 0; step < STEPS; step++) {
          total += values[step];
          squares += values[step] * values[step];
        }
      }
      const mean = count > 0 ? total / count : 0;
      const deviation = Math.sqrt(squares / count - mean ** 2);
      return { ...column, mean, deviation: deviation > 1e-6 * (1 + Math.abs(mean)) ? deviation : 0 };
    });
  return {
    columns,
    flags: reduced
      ? []
      : sensors.filter((sensor) => rows.some((row) => lacks(cellsOf(windows, row), sensor))),
    time: inputs.includes('time') ? (reduced ? 'line' : 'circle') : 'none',
  };
}

/** [rows, 25, columns], with zeros for what is missing. With `augment`, a fresh variation for training. */
export function encode(windows: Windows, rows: Rows, encoding: Encoding, augment?: Random): Float32Array {
  const width = widthOf(encoding);
  const encoded = new Float32Array(rows.length * STEPS * width);
  let at = 0;
  const fill = (value: number): void => {
    for (let step = 0; step < STEPS; step++) encoded[at + step * width] = value;
    at++;
  };
  rows.forEach((row, index) => {
    const cells = augment ? carriedOtherwise(cellsOf(windows, row), augment) : cellsOf(windows, row);
    at = index * STEPS * width;
    for (const column of encoding.columns) {
      const { mean, deviation } = column;
      if (deviation > 0 && readColumn(cells, column)) {
        for (let step = 0; step < STEPS; step++) {
          encoded[at + step * width] = clamp(
            (values[step] - mean) / deviation,
            -MOST_DEVIATIONS,
            MOST_DEVIATIONS,
          );
        }
      }
      at++;
    }
    for (const sensor of encoding.flags) fill(Number(lacks(cells, sensor)));
    if (encoding.time === 'none' || augment?.chance(TIME_HIDDEN)) return;
    const turn = slotOfDay(windows, row) / WINDOWS_PER_DAY;
    if (encoding.time === 'line') fill(2 * turn - 1);
    else for (const wave of [Math.sin, Math.cos]) fill(wave(2 * Math.PI * turn));
  });
  return encoded;
}
