// The messages of the Sensor Logger app, as its PUSHING.md and UNITS.md describe them.
import { z } from 'zod';
import type { MotionSource } from '../../core/motion-units.ts';
import { countBelow } from '../../core/numbers.ts';
import { AXES, CHANNELS, SENSORS } from '../../core/records.ts';
import { LATEST } from '../times.ts';
import { type Rows, STRIDE, sortRows, withGravity } from './phones/rows.ts';

const label = z.union([z.string().max(100), z.number()]);

export const loggerMessage = z.object({
  messageId: label,
  sessionId: label,
  deviceId: label.optional(),
  payload: z.array(z.unknown()).max(100_000),
});

type Channel = (typeof CHANNELS)[number];

export interface LoggerReadings {
  /** Instants, in order. */
  times: number[];
  channels: Partial<Record<Channel, (number | undefined)[]>>;
  /** What was left out and why, for the person to mend. */
  problem: string | undefined;
}

/** Milliseconds in one unit of the app's times. Those are past a double's whole numbers, but only by a quarter of a microsecond. */
export const LOGGER_TICK = 1e-6;

export function loggerSource(hasIosSigns: boolean): MotionSource {
  return hasIosSigns ? 'sensor-logger-ios' : 'sensor-logger';
}

const XYZ = ['x', 'y', 'z'];
/** Anything else, such as location, is never read. */
const FIELDS = new Map([
  ...['totalacceleration', 'accelerometer', 'gravity', 'gyroscope', 'magnetometer'].map(
    (name) => [name, XYZ] as const,
  ),
  ['light', ['lux']],
]);

function channelsOf(sensors: Rows[]): Omit<LoggerReadings, 'problem'> {
  const instants = new Set<number>();
  for (const rows of sensors) for (let at = 0; at < rows.length; at += STRIDE) instants.add(rows[at]);
  const times = [...instants].sort((a, b) => a - b);
  const channels: LoggerReadings['channels'] = {};
  for (const [index, rows] of sensors.entries()) {
    if (rows.length === 0) continue;
    for (const [axis, channel] of AXES[SENSORS[index]].entries()) {
      const column = Array<number | undefined>(times.length).fill(undefined);
      for (let at = 0; at < rows.length; at += STRIDE)
        column[countBelow(times, rows[at])] = rows[at + 1 + axis];
      channels[CHANNELS[channel]] = column;
    }
  }
  return { times, channels };
}

/** One row for each millisecond that has a reading. A bad entry costs only itself. */
export function readingsIn(payload: readonly unknown[]): LoggerReadings {
  const entries = new Map([...FIELDS.keys()].map((name): [string, number[]] => [name, []]));
  let unreadable = 0;
  for (const item of payload) {
    const { name, time, values } = Object(item);
    const given = FIELDS.get(name)?.map((field) => values?.[field]);
    if (!given) continue;
    const instant = typeof time === 'object' ? Number.NaN : Math.round(Number(time) * LOGGER_TICK);
    const isTimed = instant > 0 && instant < LATEST;
    if (isTimed && given.every((value) => typeof value === 'number' && Math.abs(value) < 1e6))
      entries.get(name)?.push(instant, given[0], given[1] ?? 0, given[2] ?? 0);
    else unreadable++;
  }
  const [total, linear, gravity, ...others] = [...entries.values()].map((own) => new Float64Array(own));
  const acc = total.length > 0 ? total : withGravity(linear, sortRows(gravity));
  const lacksGravity = linear.length > 0 && acc.length === 0;
  const problem = lacksGravity
    ? 'Switch on Gravity too: acceleration cannot be used without it.'
    : unreadable > 0
      ? 'Some readings could not be read.'
      : undefined;
  return { ...channelsOf([acc, ...others]), problem };
}
