import { createRequire } from 'node:module';
import { defaultJobs, Pool, serveTasks } from '../core/pool.node.ts';
import type { RunHooks } from '../core/progress.ts';
import { loadRuntime } from '../neural/runtime.node.ts';
import type { Runtime } from '../neural/runtime.ts';
import { pathsOf } from './portable.ts';

/** What a task has at hand in its process. */
export interface Station {
  shared: unknown[];
  runtime: Runtime;
  onProgress: (share: number) => void;
}

export type TaskTable = Record<string, (input: never, station: Station) => Promise<unknown>>;
export type CrewOptions = RunHooks & { jobs?: number; elsewhere?: Elsewhere };

export interface Order {
  name: string;
  input: unknown;
}

export interface Outcome {
  result: unknown;
  runtime: Runtime['name'] | undefined;
}

/** Runs a script's portable tasks on other machines. */
export interface Runner {
  open(shared: unknown[]): void;
  run(order: Order, cost: number, onProgress: (share: number) => void): Promise<Outcome>;
  close(): Promise<void>;
}

export type Elsewhere = (script: string, signal: AbortSignal | undefined) => Runner;

const RUNTIME_NOTES = {
  native: 'ONNX Runtime: native.',
  wasm: 'ONNX Runtime: Wasm, which is about four times slower. For the native one, install Unlit again with ONNXRUNTIME_NODE_INSTALL=skip set (see docs/install.md).',
};

/** Calls a signal's tasks by name in child processes, here or `elsewhere`, and says which runtime they use. */
export class Crew<Tasks extends TaskTable> {
  runtime: Runtime['name'] | undefined;
  readonly #pool: Pool<Order, Outcome>;
  readonly #script: string;
  readonly #options: CrewOptions;
  readonly #runner: Runner | undefined;

  constructor(script: string, options: CrewOptions) {
    this.#script = script;
    this.#options = options;
    this.#runner = options.elsewhere?.(script, options.signal);
    this.#pool = new Pool(createRequire(import.meta.url).resolve(script), options.signal);
    this.#pool.warmUp();
  }

  /** `bytes` is roughly what each process will hold. */
  open(shared: unknown[], bytes: number): void {
    this.#pool.open(this.#options.jobs ?? defaultJobs(bytes), shared);
    this.#runner?.open(shared);
  }

  async run<Name extends keyof Tasks & string>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
    cost: number,
    onProgress: (share: number) => void = () => undefined,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const runner = (pathsOf(this.#script, name) && this.#runner) ?? this.#pool;
    const { result, runtime } = await runner.run({ name, input }, cost, onProgress);
    if (runtime && !this.runtime) this.#options.onNote?.(RUNTIME_NOTES[runtime]);
    this.runtime ??= runtime;
    onProgress(1);
    return result as Awaited<ReturnType<Tasks[Name]>>;
  }

  async close(): Promise<void> {
    this.#pool.close();
    await this.#runner?.close();
  }
}

export async function withCrew<Tasks extends TaskTable, T>(
  script: string,
  options: CrewOptions,
  use: (crew: Crew<Tasks>) => Promise<T>,
): Promise<T> {
  const crew = new Crew<Tasks>(script, options);
  return use(crew).finally(() => crew.close());
}

/** The whole of a signal's worker script. Without a `loaded` runtime, the first task that asks loads it. */
export function serveCrew(tasks: TaskTable, loaded?: Runtime): void {
  let runtime = loaded;
  serveTasks<Order, Outcome>(async ({ name, input }, shared, onProgress) => {
    const station: Station = {
      shared,
      onProgress,
      get runtime() {
        runtime ??= loadRuntime();
        return runtime;
      },
    };
    return { result: await tasks[name](input as never, station), runtime: runtime?.name };
  });
}
