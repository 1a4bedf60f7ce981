import type { Random } from '../../core/random.ts';
import { AXES } from '../../core/records.ts';
import { CELLS, STEPS } from './windows.ts';

/** The deviation of the turn about each axis, in radians. */
const TILT = 0.3;

const SENSOR_HIDDEN = 0.08;
/** A left-right mirror reverses directions along x, and turns about the other two axes. */
const MIRRORED = [AXES.acc[0], AXES.gyro[1], AXES.gyro[2], AXES.mag[0]];

const varied = new Float32Array(CELLS);

/**
 * The window, now and then without one of the sensors that phones may lack, so that a model copes
 * with such a phone even if training had none. The result is valid until the next call.
 */
export function withSensorsHidden(cells: Float32Array, random: Random): Float32Array {
  varied.set(cells);
  for (const axes of [AXES.gyro, AXES.mag, AXES.light]) {
    if (random.chance(SENSOR_HIDDEN))
      varied.fill(Number.NaN, axes[0] * STEPS, (axes[0] + axes.length) * STEPS);
  }
  return varied;
}

/**
 * The window as another phone, carried another way, would have recorded it: at a slightly different angle
 * and, half the time, on the other side of the body. The result is valid until the next call.
 */
export function carriedOtherwise(cells: Float32Array, random: Random): Float32Array {
  // The rotation of the quaternion (1, i, j, k): v + s · (u × v + u × (u × v)), with u = (i, j, k).
  const [i, j, k] = [random.normal(0, TILT / 2), random.normal(0, TILT / 2), random.normal(0, TILT / 2)];
  const scale = 2 / (1 + i * i + j * j + k * k);
  withSensorsHidden(cells, random);
  for (const [first] of [AXES.acc, AXES.gyro, AXES.mag]) {
    for (let at = first * STEPS; at < (first + 1) * STEPS; at++) {
      const x = varied[at];
      const y = varied[at + STEPS];
      const z = varied[at + 2 * STEPS];
      if (Number.isNaN(x + y + z)) continue;
      const crossX = j * z - k * y;
      const crossY = k * x - i * z;
      const crossZ = i * y - j * x;
      varied[at] = x + scale * (crossX + j * crossZ - k * crossY);
      varied[at + STEPS] = y + scale * (crossY + k * crossX - i * crossZ);
      varied[at + 2 * STEPS] = z + scale * (crossZ + i * crossY - j * crossX);
    }
  }
  if (random.chance(0.5)) {
    for (const channel of MIRRORED)
      for (let at = channel * STEPS; at < (channel + 1) * STEPS; at++) varied[at] *= -1;
  }
  return varied;
}
