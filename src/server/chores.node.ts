import { messageOf } from '../core/errors.ts';
import { SECOND } from '../core/time.ts';
import type { Chore, Services } from './route.ts';

const PAUSE = { idle: 15 * SECOND, busy: SECOND / 2 };

export interface Chores {
  wake(name: string): void;
  /** Runs each once, in order and in this process, except one whose turn another process has. */
  tick(): Promise<void>;
  stop(): Promise<void>;
}

/** Each has a loop of its own, so that a slow one delays no other. */
function loopOf({ name, run, close, isBusy }: Chore, log: Services['log'], isOnDuty: () => boolean) {
  let current = Promise.resolve();
  let waiting: Promise<void> | undefined;
  let timer: NodeJS.Timeout | undefined;
  const stopping = new AbortController();
  const { signal } = stopping;
  // Any number of calls during a run share the one that follows it.
  const again = (): Promise<void> => {
    waiting ??= current.then(async () => {
      waiting = undefined;
      clearTimeout(timer);
      if (!signal.aborted)
        await run(signal).catch((error) => log('error', { job: name, error: messageOf(error) }));
      if (!signal.aborted) timer = setTimeout(comeRound, isBusy?.() ? PAUSE.busy : PAUSE.idle);
    });
    current = waiting;
    return current;
  };
  const comeRound = (): void => {
    if (isOnDuty() || isBusy?.()) void again();
    else timer = setTimeout(comeRound, PAUSE.idle);
  };
  comeRound();
  const stop = async (): Promise<void> => {
    stopping.abort();
    clearTimeout(timer);
    await current;
    await close?.().catch((error) => log('error', { job: name, error: messageOf(error) }));
  };
  return { name, again, stop };
}

/** Their timers start them only while this process `isOnDuty`. */
export function startChores(
  chores: readonly Chore[],
  log: Services['log'],
  isOnDuty: () => boolean = () => true,
): Chores {
  const loops = chores.map((chore) => loopOf(chore, log, isOnDuty));
  return {
    wake: (name) => void loops.find((loop) => loop.name === name)?.again(),
    async tick() {
      for (const { again } of loops) await again();
    },
    async stop() {
      await Promise.all(loops.map(({ stop }) => stop()));
    },
  };
}
