import { concatRows, type Rows } from '../../core/numbers.ts';
import type { Random } from '../../core/random.ts';
import { nearestAmong } from '../../learners/neighbours.ts';
import { encode, fitEncoding, widthOf } from './encoding.ts';
import type { Input } from './series.ts';
import { STEPS, type Windows } from './windows.ts';

/** Each window as the mean and deviation of each of its columns. */
function summaries(windows: Windows, rows: Rows, inputs: readonly Input[]): Float64Array[] {
  const encoding = fitEncoding(windows, rows, inputs, true);
  const width = widthOf(encoding);
  const encoded = encode(windows, rows, encoding);
  return Array.from(rows, (_, index) => {
    const point = new Float64Array(2 * width);
    for (let cell = 0; cell < STEPS * width; cell++) {
      const value = encoded[index * STEPS * width + cell];
      point[cell % width] += value / STEPS;
      point[width + (cell % width)] += value ** 2 / STEPS;
    }
    return point.map((value, i) =>
      i < width ? value : Math.sqrt(Math.max(0, value - point[i - width] ** 2)),
    );
  });
}

/** The points from `firstMajority` on that are each other's nearest with a point before it (Tomek, 1976). */
export function tomekLinks(points: readonly Float64Array[], firstMajority: number): Set<number> {
  const nearestTo = nearestAmong(points);
  const linked = new Set<number>();
  for (let index = 0; index < firstMajority; index++) {
    const nearest = nearestTo(index);
    if (nearest >= firstMajority && nearestTo(nearest) === index) linked.add(nearest);
  }
  return linked;
}

/**
 * The paper's balanced sample. It draws twice as many of the larger class as the smaller has,
 * drops those in a Tomek link as noise, and keeps as many as the smaller class has.
 */
export function downsample(
  windows: Windows,
  labels: Uint8Array,
  rows: Rows,
  inputs: readonly Input[],
  random: Random,
): Rows {
  const [minority, majority] = [1, 0]
    .map((label) => rows.filter((row) => labels[row] === label))
    .sort((a, b) => a.length - b.length);
  const drawn = random.shuffle(majority).subarray(0, 2 * minority.length);
  const noise = tomekLinks(summaries(windows, concatRows([minority, drawn]), inputs), minority.length);
  const kept = drawn.filter((_, i) => !noise.has(minority.length + i)).subarray(0, minority.length);
  return concatRows([
    minority.length > kept.length ? random.shuffle(minority).subarray(0, kept.length) : minority,
    kept,
  ]).sort();
}
