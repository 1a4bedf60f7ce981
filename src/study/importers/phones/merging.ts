import { countBelow } from '../../../core/numbers.ts';
import { copyRow, joined, type Rows, STRIDE, sortRows, startOf } from './rows.ts';

/** Sorted rows that are not in memory until they are loaded. */
export interface Chunk {
  first: number;
  last: number;
  load(): Rows;
}

/** All their rows in order, holding only the chunks that overlap. No instant is split between two batches. */
export function* merged(chunks: Chunk[]): Generator<Rows> {
  const sorted = chunks.toSorted((a, b) => a.first - b.first);
  let held: Rows[] = [];
  for (const [index, chunk] of sorted.entries()) {
    held.push(chunk.load());
    const horizon = sorted[index + 1]?.first ?? Number.POSITIVE_INFINITY;
    if (horizon === chunk.first) continue;
    const ready = held.map((rows) => rows.subarray(0, startOf(rows, horizon)));
    held = held.map((rows, i) => rows.subarray(ready[i].length)).filter(({ length }) => length > 0);
    yield sortRows(joined(ready.filter(({ length }) => length > 0)));
  }
}

/** Finds the chunks that may have rows between two instants. */
export function overlapping(chunks: Chunk[]): (from: number, to: number) => Chunk[] {
  const sorted = chunks.toSorted((a, b) => a.first - b.first);
  const firsts = sorted.map(({ first }) => first);
  let latest = 0;
  const reaches = sorted.map(({ last }) => {
    latest = Math.max(latest, last);
    return latest;
  });
  return (from, to) =>
    sorted.slice(countBelow(reaches, from), countBelow(firsts, to + 1)).filter(({ last }) => last >= from);
}

/** At the precision with which a study is read. */
function isSame(rows: Rows, at: number, others: Rows, other: number): boolean {
  if (rows[at] !== others[other]) return false;
  for (let axis = 1; axis < STRIDE; axis++)
    if (Math.fround(rows[at + axis]) !== Math.fround(others[other + axis])) return false;
  return true;
}

/** Drops the repeats among sorted rows, in place, and counts those that differ from another of their instant. */
export function distinct(rows: Rows): { kept: Rows; simultaneous: number } {
  let [size, simultaneous] = [Math.min(STRIDE, rows.length), 0];
  for (let at = STRIDE; at < rows.length; at += STRIDE) {
    if (rows[at] === rows[size - STRIDE]) {
      if (isSame(rows, at, rows, size - STRIDE)) continue;
      simultaneous++;
    }
    if (size < at) copyRow(rows, at, rows, size);
    size += STRIDE;
  }
  return { kept: rows.subarray(0, size), simultaneous };
}

/** Drops from `rows`, in place, those that the sorted `others` have. */
export function without(rows: Rows, others: Rows): Rows {
  let size = 0;
  for (let at = 0; at < rows.length; at += STRIDE) {
    let other = startOf(others, rows[at]);
    while (others[other] === rows[at] && !isSame(rows, at, others, other)) other += STRIDE;
    if (others[other] === rows[at]) continue;
    copyRow(rows, at, rows, size);
    size += STRIDE;
  }
  return rows.subarray(0, size);
}
