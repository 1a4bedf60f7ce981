/** One sensor's readings, end to end: an instant, then x, y and z. Light has zeros for y and z. */
export type Rows = Float64Array;

export const STRIDE = 4;
/** Gravity turns with the phone, so a reading further off than this is no longer its direction. */
export const GRAVITY_REACH = 1000;

export function copyRow(from: Rows, at: number, into: Rows, to: number): void {
  into[to] = from[at];
  into[to + 1] = from[at + 1];
  into[to + 2] = from[at + 2];
  into[to + 3] = from[at + 3];
}

export function joined(parts: Rows[]): Rows {
  if (parts.length === 1) return parts[0];
  const all = new Float64Array(parts.reduce((sum, { length }) => sum + length, 0));
  parts.reduce((at, part) => {
    all.set(part, at);
    return at + part.length;
  }, 0);
  return all;
}

/** Readings of one instant go by their values, so that a file's order never matters. */
function compareRows(rows: Rows, a: number, b: number): number {
  return (
    rows[a] - rows[b] || rows[a + 1] - rows[b + 1] || rows[a + 2] - rows[b + 2] || rows[a + 3] - rows[b + 3]
  );
}

/** In place. */
export function sortRows(rows: Rows): Rows {
  let at = STRIDE;
  while (at < rows.length && (rows[at - STRIDE] < rows[at] || compareRows(rows, at - STRIDE, at) <= 0))
    at += STRIDE;
  if (at >= rows.length) return rows;
  const order: number[] = [];
  for (let row = 0; row < rows.length; row += STRIDE) order.push(row);
  // An array's sort, unlike a typed array's, gains from stretches that are in order already.
  order.sort((a, b) => compareRows(rows, a, b));
  const before = rows.slice();
  for (let row = 0; row < order.length; row++) copyRow(before, order[row], rows, STRIDE * row);
  return rows;
}

/** Where the first of the sorted rows that is not before `time` starts. */
export function startOf(rows: Rows, time: number): number {
  let [low, high] = [0, rows.length / STRIDE];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (rows[STRIDE * middle] < time) low = middle + 1;
    else high = middle;
  }
  return STRIDE * low;
}

/** Each acceleration plus the nearest of the sorted `gravity`. One with none in reach is left out. */
export function withGravity(accelerations: Rows, gravity: Rows): Rows {
  const total = new Float64Array(accelerations.length);
  let size = 0;
  for (let at = 0; at < accelerations.length; at += STRIDE) {
    const time = accelerations[at];
    const after = startOf(gravity, time);
    const isBefore = after === gravity.length || time - gravity[after - STRIDE] < gravity[after] - time;
    const nearest = isBefore ? after - STRIDE : after;
    if (!(Math.abs(gravity[nearest] - time) <= GRAVITY_REACH)) continue;
    total[size++] = time;
    for (let axis = 1; axis < STRIDE; axis++)
      total[size++] = accelerations[at + axis] + gravity[nearest + axis];
  }
  return total.subarray(0, size);
}
