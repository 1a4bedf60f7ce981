// Hands a crew's fits to the workers. Inputs and results travel as files in the object store.
import { randomUUID } from 'node:crypto';
import { openAsBlob } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { deserialize, serialize } from 'node:v8';
import { interrupted } from '../core/errors.ts';
import type { Order, Outcome, Runner } from '../signals/crew.node.ts';
import { type Paths, pathsOf } from '../signals/portable.ts';
import { type Blobs, readBlob } from '../store/blobs.node.ts';
import {
  checkJob,
  type Exchange,
  filesOf,
  type Handed,
  handIn,
  type JobState,
  patiently,
} from '../store/queue/tickets.node.ts';

export const FITS = 'fits';

export interface Fit extends Handed {
  /** Fits of one crew have the same shared inputs, in this many parts. */
  crew: string;
  parts: number;
  script: string;
  task: string;
}

interface Awaited {
  onProgress(share: number): void;
  resolve(outcome: Outcome): void;
}

const POLL_MS = 250;
const HIGHEST_PRIORITY = 2 ** 31 - 1;
/** All that is read from a pretrained model's folder. */
const OF_A_BACKBONE = /^(config\.json|tokenizer\.json|model\.safetensors)$/;

export function keysOf({ ticket, crew }: Pick<Fit, 'ticket' | 'crew'>) {
  const base = `${filesOf(ticket)}${crew}/`;
  return {
    base,
    files: `${base}files/`,
    shared: (part: number): string => `${base}shared-${part}`,
    input: (job: string): string => `${base}${job}.input`,
    result: (job: string): string => `${base}${job}.result`,
  };
}

export async function readValue<T>(blobs: Blobs, key: string): Promise<T> {
  const bytes = await readBlob(blobs, key);
  if (!bytes) throw new Error('a file is missing from the object store; is --objects the same everywhere?');
  return deserialize(bytes);
}

export class Handing implements Runner {
  readonly #exchange: Exchange;
  readonly #fit: Omit<Fit, 'task' | 'version'>;
  readonly #keys: ReturnType<typeof keysOf>;
  readonly #awaited = new Map<string, Awaited>();
  readonly #files = new Map<string, string>();
  readonly #closing = new AbortController();
  readonly #closed = new Promise<never>((_, reject) => {
    this.#closing.signal.addEventListener('abort', () => reject(this.#closing.signal.reason));
  });
  #unsent: unknown[] = [];
  /** One upload at a time, so that only one input is copied in memory. */
  #sending = Promise.resolve();

  constructor(exchange: Exchange, ticket: string, script: string, signal?: AbortSignal) {
    this.#exchange = exchange;
    this.#fit = { ticket, script, crew: randomUUID(), parts: 0 };
    this.#keys = keysOf(this.#fit);
    this.#closed.catch(() => undefined);
    signal?.addEventListener('abort', () => this.#stop(interrupted()), { signal: this.#closing.signal });
    if (signal?.aborted) this.#stop(interrupted());
    this.#follow().catch((error: unknown) => this.#stop(error));
  }

  open(shared: unknown[]): void {
    this.#unsent = [...shared];
  }

  run(order: Order, cost: number, onProgress: (share: number) => void): Promise<Outcome> {
    const done = new Promise<Outcome>((resolve) => {
      this.#sending = this.#sending
        .then(async () => void this.#awaited.set(await this.#send(order, cost), { onProgress, resolve }))
        .catch((error: unknown) => this.#stop(error));
    });
    return Promise.race([done, this.#closed]);
  }

  /** Once it returns, nothing more is being uploaded. */
  async close(): Promise<void> {
    this.#stop(interrupted());
    await this.#sending;
  }

  #stop(reason: unknown): void {
    this.#closing.abort(reason);
  }

  #patiently<T>(attempt: () => Promise<T>): Promise<T> {
    this.#closing.signal.throwIfAborted();
    return patiently(attempt, this.#closing.signal);
  }

  #put(key: string, content: Uint8Array | Blob): Promise<void> {
    return this.#patiently(() => this.#exchange.blobs.put(key, content));
  }

  async #send({ name: task, input }: Order, cost: number): Promise<string> {
    for (const part of this.#unsent.splice(0))
      await this.#put(this.#keys.shared(this.#fit.parts++), serialize(part));
    const [id, known] = [randomUUID(), this.#files.size];
    const moved = (pathsOf(this.#fit.script, task) as Paths)(input as never, (path) => this.#nameFor(path));
    for (const [path, name] of [...this.#files].slice(known))
      await this.#sendFile(path, this.#keys.files + name);
    await this.#put(this.#keys.input(id), serialize(moved));
    const [fit, priority] = [{ ...this.#fit, task }, Math.min(HIGHEST_PRIORITY, Math.round(cost))];
    await this.#patiently(() => handIn(this.#exchange.queue, FITS, fit, { id, priority }));
    return id;
  }

  /** A number, since a file's own name may say whose it is. */
  #nameFor(path: string): string {
    if (!this.#files.has(path)) this.#files.set(path, String(this.#files.size));
    return this.#files.get(path) as string;
  }

  async #sendFile(path: string, key: string): Promise<void> {
    if (!(await stat(path)).isDirectory()) return this.#put(key, await openAsBlob(path));
    for (const name of await readdir(path))
      if (OF_A_BACKBONE.test(name)) await this.#sendFile(join(path, name), `${key}/${name}`);
  }

  async #follow(): Promise<never> {
    const { queue, blobs } = this.#exchange;
    for (;;) {
      await sleep(POLL_MS, undefined, { signal: this.#closing.signal });
      const awaited = [...this.#awaited];
      if (awaited.length === 0) continue;
      const rows = await this.#patiently(() => queue.query<JobState>('jobsOfTicket', this.#fit.ticket));
      const jobs = new Map(rows.map((job) => [job.id, job]));
      for (const [id, { onProgress, resolve }] of awaited) {
        const job = jobs.get(id);
        checkJob(job);
        onProgress(job.output?.progress ?? 0);
        if (job.state !== 'completed') continue;
        resolve(await this.#patiently(() => readValue<Outcome>(blobs, this.#keys.result(id))));
        this.#awaited.delete(id);
      }
    }
  }
}
