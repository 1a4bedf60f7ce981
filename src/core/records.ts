/** Units: `acc` in m/s² with gravity, `gyro` in rad/s, `mag` in µT, `light` in lux. */
export const CHANNELS = [
  'acc_x',
  'acc_y',
  'acc_z',
  'gyro_x',
  'gyro_y',
  'gyro_z',
  'mag_x',
  'mag_y',
  'mag_z',
  'light',
] as const;

/** Those that a browser can read. */
export const MOTION_CHANNELS = CHANNELS.slice(0, 6);

export const SENSORS = ['acc', 'gyro', 'mag', 'light'] as const;
export type Sensor = (typeof SENSORS)[number];

/** Each sensor's positions in `CHANNELS`. */
export const AXES: Record<Sensor, readonly number[]> = {
  acc: [0, 1, 2],
  gyro: [3, 4, 5],
  mag: [6, 7, 8],
  light: [9],
};

export const PHOTO_LABELS = ['smoking', 'craving', 'permitted', 'outside'] as const;
export type PhotoLabel = (typeof PHOTO_LABELS)[number];

/** Why a record was taken. */
export const TRIGGERS = ['random', 'scheduled', 'report', 'continuous'] as const;

export const EVENT_KINDS = ['smoke', 'lapse', 'craving'] as const;
export type EventKind = (typeof EVENT_KINDS)[number];

export interface ReportedEvent {
  /** An instant. */
  time: number;
  /** The instant from which it was known, never before `time`. */
  received: number;
  event: EventKind;
  /** 1 to 5. */
  level?: number;
}

export function isHighCraving({ event, level }: ReportedEvent): boolean {
  return event === 'craving' && (level === undefined || level >= 4);
}

/** A batch of sensor rows, by column. Only the first `count` entries of each are meant. */
export interface Readings {
  count: number;
  /** Any whole number from 0 that stands for one person. */
  person: Int32Array;
  /** Instants. */
  time: Float64Array;
  /** The offset from UTC at that instant, in milliseconds, as the time was written. */
  offset: Int32Array;
  /** One bit for the row's place in `TRIGGERS`, or 0. */
  trigger: Uint8Array;
  /** When each arrived, where that was asked for and the table says. NaN for an empty cell. */
  received?: Float64Array;
  /** In the order of `CHANNELS`, with NaN for an empty cell. */
  channels: (Float32Array | undefined)[];
}

/** What a post shows of its author. */
export const STATUSES = ['quit', 'smoking', 'unclear'] as const;
export type Status = (typeof STATUSES)[number];
