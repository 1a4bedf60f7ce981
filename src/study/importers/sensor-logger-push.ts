// The messages of the Sensor Logger app, as its PUSHING.md and UNITS.md describe them.
import { z } from 'zod';
import { countBelow } from '../../core/numbers.ts';
import { CHANNELS } from '../../core/records.ts';
import { LATEST } from '../times.ts';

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

interface Entry {
  time: number;
  values: number[];
}

const AXES = ['x', 'y', 'z'];
/** Anything else, such as location, is never read. */
const FIELDS = new Map([
  ...['totalacceleration', 'accelerometer', 'gravity', 'gyroscope', 'magnetometer'].map(
    (name) => [name, AXES] as const,
  ),
  ['light', ['lux']],
]);
/** Gravity turns with the phone, so a reading further off than this is no longer its direction. */
const GRAVITY_REACH = 1000;

function withGravity(accelerations: Entry[], gravity: Entry[]): Entry[] {
  const times = gravity.map(({ time }) => time);
  return accelerations.flatMap(({ time, values }) => {
    const after = countBelow(times, time);
    const nearest =
      gravity[after === times.length || time - times[after - 1] < times[after] - time ? after - 1 : after];
    if (!nearest || Math.abs(nearest.time - time) > GRAVITY_REACH) return [];
    return { time, values: values.map((value, axis) => value + nearest.values[axis]) };
  });
}

/** One row for each millisecond that has a reading. A bad entry costs only itself. */
export function readingsIn(payload: readonly unknown[]): LoggerReadings {
  const entries: Record<string, Entry[]> = Object.fromEntries([...FIELDS.keys()].map((name) => [name, []]));
  let unreadable = 0;
  for (const item of payload) {
    const { name, time, values } = Object(item);
    const fields = FIELDS.get(name);
    if (!fields) continue;
    const nanoseconds = typeof time === 'object' ? Number.NaN : Number(time);
    // Nanoseconds are past a double's whole numbers, but only by a quarter of a microsecond.
    const entry = { time: Math.round(nanoseconds / 1e6), values: fields.map((field) => values?.[field]) };
    const isTimed = entry.time > 0 && entry.time < LATEST;
    if (isTimed && entry.values.every((value) => typeof value === 'number' && Math.abs(value) < 1e6))
      entries[name].push(entry);
    else unreadable++;
  }
  const { totalacceleration, accelerometer, gravity, gyroscope, magnetometer, light } = entries;
  const acc =
    totalacceleration.length > 0
      ? totalacceleration
      : withGravity(
          accelerometer,
          gravity.sort((a, b) => a.time - b.time),
        );
  const sensors = [acc, gyroscope, magnetometer, light];
  const times = [...new Set(sensors.flatMap((own) => own.map(({ time }) => time)))].sort((a, b) => a - b);
  const channels: LoggerReadings['channels'] = {};
  sensors.forEach((own, sensor) => {
    const rows = own.map(({ time }) => countBelow(times, time));
    for (let axis = 0; axis < (own[0]?.values.length ?? 0); axis++) {
      const column = Array<number | undefined>(times.length).fill(undefined);
      for (let i = 0; i < own.length; i++) column[rows[i]] = own[i].values[axis];
      channels[CHANNELS[3 * sensor + axis]] = column;
    }
  });
  const lacksGravity = accelerometer.length > 0 && acc.length === 0;
  const problem = lacksGravity
    ? 'Switch on Gravity too: acceleration cannot be used without it.'
    : unreadable > 0
      ? 'Some readings could not be read.'
      : undefined;
  return { times, channels, problem };
}
