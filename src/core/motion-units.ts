/** One g, in m/s². */
export const STANDARD_GRAVITY = 9.80665;

/**
 * Where readings came from. Each differs from the study's units by a factor for each sensor.
 * iOS gives the force on the phone's proof mass, where Android gives the acceleration that causes it.
 */
const MOTION_SOURCES = {
  android: { acc: 1, gyro: 1 },
  'android-in-g': { acc: STANDARD_GRAVITY, gyro: 1 },
  'core-motion': { acc: -STANDARD_GRAVITY, gyro: 1 },
  devicemotion: { acc: 1, gyro: Math.PI / 180 },
  'devicemotion-ios': { acc: -1, gyro: Math.PI / 180 },
  'sensor-logger': { acc: 1, gyro: 1 },
  'sensor-logger-ios': { acc: -1, gyro: 1 },
};

export type MotionSource = keyof typeof MOTION_SOURCES;

/** What a reading of `channel`, such as `acc_x`, is multiplied by. A phone lying face up then has an `acc_z` of 9.8. */
export function unitFactor(source: MotionSource, channel: string): number {
  const { acc, gyro } = MOTION_SOURCES[source];
  return channel.startsWith('acc') ? acc : channel.startsWith('gyro') ? gyro : 1;
}
