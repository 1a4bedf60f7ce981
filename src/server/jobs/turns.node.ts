import { SECOND } from '../../core/time.ts';
import type { Held, Queue } from '../../store/queue/queue.node.ts';
import type { Chore } from '../route.ts';

const CALL_FOR_HELP = SECOND;

export function queueOf({ name }: Pick<Chore, 'name'>): string {
  return `chore-${name}`;
}

/** Both keep one job waiting, however many ask. `stately` also lets only one be taken at a time. */
export function policyOf({ runs }: Chore): 'short' | 'stately' {
  return runs === 'together' ? 'short' : 'stately';
}

/** The chore, run only while this process holds its queue's job. */
export function inTurn(chore: Chore, queue: Queue): Chore {
  const name = queueOf(chore);
  let held: Held | undefined;
  const giveUp = async (): Promise<void> => {
    const own = held;
    held = undefined;
    await own?.drop();
  };
  async function alone(signal: AbortSignal): Promise<void> {
    if (!held) {
      await queue.send(name);
      // Trying while another holds it would put an error in PostgreSQL's log.
      if ((await queue.survey()).ready.includes(name)) held = await queue.take(name);
    }
    if (!held) return;
    const { lost } = held;
    // Not AbortSignal.any, which in Node 20 leaves something of each call on a lasting signal.
    const stopping = new AbortController();
    for (const own of [signal, lost]) own.addEventListener('abort', () => stopping.abort(), stopping);
    try {
      if (!signal.aborted && !lost.aborted) await chore.run(stopping.signal);
    } finally {
      stopping.abort();
      if (lost.aborted) await chore.close?.();
      if (!chore.isBusy?.()) await giveUp();
    }
  }
  async function together(signal: AbortSignal): Promise<void> {
    await (await queue.take(name))?.drop();
    // A long round calls in one more process each time.
    const timer = setInterval(() => queue.send(name).catch(() => undefined), CALL_FOR_HELP);
    await chore.run(signal).finally(() => clearInterval(timer));
  }
  return {
    ...chore,
    run: chore.runs === 'together' ? together : alone,
    async close() {
      await chore.close?.();
      if (!held) return;
      // Another process is called to go on at once. With the database away, the turn lapses by itself.
      await Promise.allSettled([giveUp(), queue.send(name)]);
    },
  };
}
