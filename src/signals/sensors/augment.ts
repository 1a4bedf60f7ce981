import type { Random } from '../../core/random.ts';
import { AXES } from '../../core/records.ts';
import { CELLS, STEPS } from './windows.ts';

/** The deviation of the turn about each axis, in radians. */
const TILT = 0.3;

const turned = new Float32Array(CELLS);

/**
 * The window as a phone lying at a slightly different angle would have recorded it. No two people
 * carry theirs alike. The result is valid until the next call.
 */
export function tilted(cells: Float32Array, random: Random): Float32Array {
  // The rotation of the quaternion (1, i, j, k): v + s · (u × v + u × (u × v)), with u = (i, j, k).
  const [i, j, k] = [random.normal(0, TILT / 2), random.normal(0, TILT / 2), random.normal(0, TILT / 2)];
  const scale = 2 / (1 + i * i + j * j + k * k);
  turned.set(cells);
  for (const [first] of [AXES.acc, AXES.gyro, AXES.mag]) {
    for (let at = first * STEPS; at < (first + 1) * STEPS; at++) {
      const x = cells[at];
      const y = cells[at + STEPS];
      const z = cells[at + 2 * STEPS];
      if (Number.isNaN(x + y + z)) continue;
      const crossX = j * z - k * y;
      const crossY = k * x - i * z;
      const crossZ = i * y - j * x;
      turned[at] = x + scale * (crossX + j * crossZ - k * crossY);
      turned[at + STEPS] = y + scale * (crossY + k * crossX - i * crossZ);
      turned[at + 2 * STEPS] = z + scale * (crossZ + i * crossY - j * crossX);
    }
  }
  return turned;
}
