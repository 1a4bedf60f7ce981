import type { Reply, Tasks } from './worker/main.ts';

type Result<Name extends keyof Tasks> = Awaited<ReturnType<Tasks[Name]>>;

/** A worker that does tasks in order, off the page's thread. Only ending it gives Wasm's memory back. */
export class Engine {
  readonly #worker = new Worker(new URL('./worker/main.ts', import.meta.url), { type: 'module' });
  readonly #waiting: ((reply: Reply) => void)[] = [];
  #ended: string | undefined;

  constructor() {
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#waiting.shift()?.(data);
    this.#worker.onerror = ({ message }) => this.end(message || 'The models’ worker could not start.');
  }

  run<Name extends keyof Tasks>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
    transfer: Transferable[] = [],
  ): Promise<Result<Name>> {
    return new Promise((resolve, reject) => {
      if (this.#ended) throw new Error(this.#ended);
      this.#worker.postMessage({ name, input }, transfer);
      this.#waiting.push((reply) =>
        'error' in reply ? reject(new Error(reply.error)) : resolve(reply.result as Result<Name>),
      );
    });
  }

  end(reason = 'The models were stopped.'): void {
    this.#ended ??= reason;
    this.#worker.terminate();
    for (const settle of this.#waiting.splice(0)) settle({ error: reason });
  }
}

export function runOnce<Name extends keyof Tasks>(
  name: Name,
  input: Parameters<Tasks[Name]>[0],
): Promise<Result<Name>> {
  const engine = new Engine();
  return engine.run(name, input).finally(() => engine.end());
}
