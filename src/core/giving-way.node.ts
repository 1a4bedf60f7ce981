import { setImmediate } from 'node:timers/promises';

const TURNS = 20;
const MOST_MS = 50;

/**
 * Lets waiting requests through between two batches of long work. One turn of the event loop is too few: it
 * accepts a single new connection. An idle turn takes microseconds.
 */
export async function giveWay(): Promise<void> {
  const until = performance.now() + MOST_MS;
  for (let turn = 0; turn < TURNS && performance.now() < until; turn++) await setImmediate();
}
