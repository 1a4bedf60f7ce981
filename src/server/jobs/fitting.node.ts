// A worker's end of `Handing`: it runs a fit in the same child process as the sender would have.
import { rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { serialize } from 'node:v8';
import { FITS, type Fit, keysOf, readValue } from '../../api/handing.node.ts';
import { messageOf, UnlitError } from '../../core/errors.ts';
import { Pool } from '../../core/pool.node.ts';
import { SECOND } from '../../core/time.ts';
import type { Order, Outcome } from '../../signals/crew.node.ts';
import { type Paths, pathsOf } from '../../signals/portable.ts';
import { partsOf } from '../../store/blobs.node.ts';
import { download } from '../../store/downloading.node.ts';
import type { Held } from '../../store/queue/queue.node.ts';
import { patiently } from '../../store/queue/tickets.node.ts';
import { newScratch } from '../../store/scratch.node.ts';
import type { Store } from '../../store/store.node.ts';
import type { Task } from './task.ts';

/** How long a crew's inputs and processes are kept for its next fit. */
const LINGER = 3 * SECOND;

/** What this machine holds for one crew. */
class Bench {
  busy = 0;
  timer: NodeJS.Timeout | undefined;
  readonly #store: Store;
  readonly #idle: Pool<Order, Outcome>[] = [];
  readonly #shared: unknown[] = [];
  readonly #files = new Set<string>();
  #folder: string | undefined;
  #fetching: Promise<unknown> = Promise.resolve();

  constructor(store: Store) {
    this.#store = store;
  }

  async run(job: Held<Fit>, paths: Paths, signal: AbortSignal): Promise<object> {
    const { script, task: name } = job.data;
    // In turn, so that what fits share is fetched once.
    const fetched = this.#fetching.then(() => this.#fetch(job, paths, signal));
    this.#fetching = fetched.catch(() => undefined);
    const input = await fetched;
    signal.throwIfAborted();
    const pool = this.#idle.pop() ?? this.#start(script);
    const stop = (): void => pool.close(signal.reason);
    signal.addEventListener('abort', stop);
    let outcome: Outcome;
    try {
      outcome = await pool.run({ name, input }, 1, (progress) => Object.assign(job, { progress }));
    } catch (error) {
      // The pool's own error says that its process died.
      if (signal.aborted || error instanceof UnlitError) throw error;
      return { problem: messageOf(error) };
    } finally {
      signal.removeEventListener('abort', stop);
    }
    this.#idle.push(pool);
    await patiently(() => this.#store.blobs.put(keysOf(job.data).result(job.id), serialize(outcome)), signal);
    return {};
  }

  async clear(): Promise<void> {
    clearTimeout(this.timer);
    for (const pool of this.#idle.splice(0)) pool.close();
    if (this.#folder) await rm(this.#folder, { recursive: true, force: true });
  }

  #start(script: string): Pool<Order, Outcome> {
    const pool = new Pool<Order, Outcome>(createRequire(import.meta.url).resolve(script));
    pool.open(1, this.#shared, { isMeek: true });
    return pool;
  }

  async #fetch({ id, data }: Held<Fit>, paths: Paths, signal: AbortSignal): Promise<unknown> {
    const [{ blobs }, keys] = [this.#store, keysOf(data)];
    while (this.#shared.length < data.parts)
      this.#shared.push(await readValue(blobs, keys.shared(this.#shared.length)));
    this.#folder ??= await newScratch(this.#store);
    const [folder, wanted] = [this.#folder, new Set<string>()];
    const input = paths(await readValue(blobs, keys.input(id)), (name) => {
      if (!this.#files.has(name)) wanted.add(name);
      return join(folder, ...partsOf(name));
    });
    if (wanted.size > 0)
      await download(blobs, keys.files, folder, { signal, only: (name) => wanted.has(name) });
    for (const name of wanted) this.#files.add(name);
    return input;
  }
}

export function fitting(store: Store, slots: number): Task<Fit> {
  const benches = new Map<string, Bench>();
  const clear = async (key: string): Promise<void> => {
    const bench = benches.get(key);
    benches.delete(key);
    // The sweep of scratch folders gets what this cannot.
    await bench?.clear().catch(() => undefined);
  };
  return {
    queue: FITS,
    slots,
    async run(job, signal) {
      const { crew, script, task } = job.data;
      const paths = pathsOf(script, task);
      if (!paths) return { problem: 'it is not one of Unlit’s tasks' };
      const bench = benches.get(crew) ?? new Bench(store);
      benches.set(crew, bench);
      clearTimeout(bench.timer);
      bench.busy++;
      return bench.run(job, paths, signal).finally(() => {
        if (--bench.busy === 0) bench.timer = setTimeout(clear, LINGER, crew);
      });
    },
    async close() {
      for (const crew of [...benches.keys()]) await clear(crew);
    },
  };
}
