import { AXES, CHANNELS, SENSORS, type Sensor } from '../../core/records.ts';
import { STEPS, type Windows } from './windows.ts';

/** What a model may be given. */
export const INPUTS = [...SENSORS, 'time'] as const;
export type Input = (typeof INPUTS)[number];

/** One run of 25 values that a model reads from a window: an axis, or the length of a sensor's three. */
export const SERIES = [...CHANNELS, 'acc', 'gyro', 'mag'] as const;
export type Series = (typeof SERIES)[number];

export function sensorsAmong(inputs: readonly Input[]): Sensor[] {
  return SENSORS.filter((sensor) => inputs.includes(sensor));
}

export function sensorsIn(windows: Windows): Input[] {
  const bits = windows.sensors.reduce((all, own) => all | own, 0);
  return SENSORS.filter((_, bit) => bits & (1 << bit));
}

export function axesOf(sensor: Sensor): Series[] {
  return AXES[sensor].map((channel) => CHANNELS[channel]);
}

/** Writes the series into `into`, with NaN for gaps. Light is log(1 + lux), as it spans five orders. */
export function readSeries(cells: Float32Array, series: Series, into: Float64Array): void {
  if (series === 'acc' || series === 'gyro' || series === 'mag') {
    const x = AXES[series][0] * STEPS;
    for (let step = 0; step < STEPS; step++) {
      into[step] = Math.sqrt(
        cells[x + step] ** 2 + cells[x + STEPS + step] ** 2 + cells[x + 2 * STEPS + step] ** 2,
      );
    }
    return;
  }
  const start = CHANNELS.indexOf(series) * STEPS;
  for (let step = 0; step < STEPS; step++) into[step] = cells[start + step];
  if (series === 'light')
    for (let step = 0; step < STEPS; step++) into[step] = Math.log1p(Math.max(0, into[step]));
}
