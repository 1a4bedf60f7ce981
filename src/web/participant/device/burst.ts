import { MOTION_CHANNELS } from '../../../core/records.ts';
import type { RecordOf } from '../data/database.ts';

export type Burst = RecordOf<'motion'>;
export type MotionEvent = Pick<
  DeviceMotionEvent,
  'timeStamp' | 'accelerationIncludingGravity' | 'rotationRate'
>;

export interface Reading {
  /** The event's own time: `interval` is in seconds on some phones and milliseconds on others. */
  timeStamp: number;
  values: (number | null)[];
}

/** Undefined for the empty event of a device without sensors. */
export function readingOf({
  timeStamp,
  accelerationIncludingGravity: acc,
  rotationRate: gyro,
}: MotionEvent): Reading | undefined {
  const values = [acc?.x, acc?.y, acc?.z, gyro?.alpha, gyro?.beta, gyro?.gamma].map((value) =>
    typeof value === 'number' && Number.isFinite(value) ? Math.round(value * 1e4) / 1e4 : null,
  );
  return values.some((value) => value !== null) ? { timeStamp, values } : undefined;
}

/** Readings by column, without the channels that the phone lacks. */
export function columnsOf(readings: Reading[]): Pick<Burst, 'offsets' | 'channels'> {
  const columns = MOTION_CHANNELS.map(
    (name, index) => [name, readings.map(({ values }) => values[index])] as const,
  );
  return {
    offsets: readings.map(({ timeStamp }) => Math.max(0, Math.round(timeStamp - readings[0].timeStamp))),
    channels: Object.fromEntries(columns.filter(([, values]) => values.some((value) => value !== null))),
  };
}
