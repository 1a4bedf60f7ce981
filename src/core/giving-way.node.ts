import { setImmediate } from 'node:timers/promises';

const TURNS = 20;
const MOST_MS = 50;

let last = Promise.resolve();

async function letThrough(): Promise<void> {
  // The batch of whoever was before runs now, and must not use up the time.
  await setImmediate();
  const until = performance.now() + MOST_MS;
  for (let turn = 0; turn < TURNS && performance.now() < until; turn++) await setImmediate();
}

/**
 * Lets waiting requests through between two batches of long work. One turn of the event loop is too few: it
 * accepts a single new connection. An idle turn takes microseconds. Callers go on one at a time, so that a request
 * waits for one batch and not for one of each.
 */
export function giveWay(): Promise<void> {
  last = last.then(letThrough);
  return last;
}
