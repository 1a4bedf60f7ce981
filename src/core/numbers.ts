/** Indices into a data set. */
export type Rows = Int32Array;

export type Numbers = ArrayLike<number>;

export function range(count: number): Rows {
  const rows = new Int32Array(count);
  for (let i = 0; i < count; i++) rows[i] = i;
  return rows;
}

export function take(values: Numbers, rows: Numbers): Float64Array {
  const taken = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) taken[i] = values[rows[i]];
  return taken;
}

/** Several times as quick as a typed array's own `filter`. */
export function filterRows(rows: Rows, keeps: (row: number) => unknown): Rows {
  const kept = new Int32Array(rows.length);
  let count = 0;
  for (let i = 0; i < rows.length; i++) if (keeps(rows[i])) kept[count++] = rows[i];
  return count === kept.length ? kept : kept.slice(0, count);
}

export function concatRows(parts: readonly Rows[]): Rows {
  const joined = new Int32Array(sum(parts.map((part) => part.length)));
  let filled = 0;
  for (const part of parts) {
    joined.set(part, filled);
    filled += part.length;
  }
  return joined;
}

/** Runs of `size` items, the last perhaps shorter. */
export function inParts<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, part) =>
    items.slice(part * size, (part + 1) * size),
  );
}

/** Groups in the order in which their keys first appear. */
export function groupRows(rows: Rows, keys: Numbers): Map<number, Rows> {
  const groups = new Map<number, number[]>();
  let group: number[] = [];
  for (let i = 0; i < rows.length; i++) {
    const key = keys[rows[i]];
    if (i === 0 || key !== keys[rows[i - 1]]) {
      group = groups.get(key) ?? [];
      if (group.length === 0) groups.set(key, group);
    }
    group.push(rows[i]);
  }
  return new Map([...groups].map(([key, own]) => [key, new Int32Array(own)]));
}

export function sum(values: Numbers): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export function mean(values: Numbers): number {
  return sum(values) / values.length;
}

/** Of a sample, with n − 1. */
export function standardDeviation(values: Numbers): number {
  const centre = mean(values);
  return Math.sqrt(sum(Array.from(values, (value) => (value - centre) ** 2)) / (values.length - 1));
}

/** Interpolates linearly between order statistics, as NumPy does by default. */
export function quantile(sorted: Numbers, share: number): number {
  if (sorted.length === 0) return Number.NaN;
  const position = share * (sorted.length - 1);
  const below = Math.floor(position);
  return sorted[below] + (position - below) * (sorted[Math.ceil(position)] - sorted[below]);
}

export function median(values: Numbers): number {
  return quantile(Float64Array.from(values).sort(), 0.5);
}

/** How many of the sorted values are less than `value`. */
export function countBelow(sorted: Numbers, value: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

export function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

export function logit(probability: number): number {
  return Math.log(probability / (1 - probability));
}
