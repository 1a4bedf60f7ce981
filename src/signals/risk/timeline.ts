import type { Subject } from './circumstances.ts';
import type { Latest, Stream } from './cues.ts';
import { emptyMemory, type Fact, type Memory, remember } from './memory.ts';

/** When something was taken, and from when it was known. */
export interface Stamp {
  time: number;
  received: number;
}

export interface StreamScore extends Stamp {
  source: Stream;
  value: number;
}

/** One person's records, each list in order of arrival. */
export interface History {
  id: string;
  subject: Subject;
  facts: Fact[];
  scores: StreamScore[];
}

export function byReceipt(a: Stamp, b: Stamp): number {
  return a.received - b.received || a.time - b.time;
}

/** Gives, for rising instants, the newest of `stamps` that had arrived. They are in the order `byReceipt`. */
export function newestOf<Item extends Stamp>(stamps: readonly Item[]): (now: number) => Item | undefined {
  let next = 0;
  let newest: Item | undefined;
  return (now) => {
    for (; stamps[next]?.received <= now; next++)
      if (!newest || stamps[next].time > newest.time) newest = stamps[next];
    return newest;
  };
}

/** What was known at each of the rising `times`. The one memory is carried on, so use it before the next. */
export function* walk(
  { subject, facts, scores }: History,
  times: Iterable<number>,
): Generator<{ time: number; memory: Memory; latest: Latest }> {
  const memory = emptyMemory();
  const streams = [...new Set(scores.map(({ source }) => source))].map(
    (name) => [name, newestOf(scores.filter(({ source }) => source === name))] as const,
  );
  let next = 0;
  for (const time of times) {
    for (; facts[next]?.received <= time; next++) remember(memory, facts[next], subject.clock);
    const latest: Latest = {};
    for (const [name, newest] of streams) latest[name] = newest(time);
    yield { time, memory, latest };
  }
}
