import { createRequire } from 'node:module';
import type { Rows } from '../../core/numbers.ts';
import { defaultJobs, Pool } from '../../core/pool.node.ts';
import type { RunHooks } from '../../core/progress.ts';
import type { FitResult, Learner } from '../../evaluation/fitting.ts';
import type { Runtime } from '../../neural/runtime.ts';
import type { MemberSpec } from './fit.ts';
import type { Member } from './members.ts';
import { CELLS, type Windows } from './windows.ts';
import type { Outcome, Shared, Task } from './worker.node.ts';

const RUNTIME_NOTES = {
  native: 'ONNX Runtime: native.',
  wasm: 'ONNX Runtime: Wasm, which is about four times slower. Install onnxruntime-node for the native one.',
};

/** The child processes that fit and score sensor models. */
export class Workers {
  runtime: Runtime['name'] | undefined;
  readonly #pool: Pool<Task, Outcome>;
  readonly #options: RunHooks & { jobs?: number };

  constructor(options: RunHooks & { jobs?: number }) {
    this.#options = options;
    this.#pool = new Pool(createRequire(import.meta.url).resolve('#sensors-worker'), options.signal);
    this.#pool.warmUp();
  }

  open(windows: Windows, labels: Uint8Array = new Uint8Array(0)): void {
    const shared: Shared = [{ windows: { ...windows, pages: [] }, labels }, ...windows.pages];
    const bytes = 2 * windows.count * CELLS * Float32Array.BYTES_PER_ELEMENT;
    this.#pool.open(this.#options.jobs ?? defaultJobs(bytes), shared);
  }

  fitter(spec: MemberSpec): Learner<Member>['fit'] {
    return (request, cost, onProgress) =>
      this.#run({ spec, request }, cost, onProgress) as Promise<FitResult<Member>>;
  }

  score(member: Member, rows: Rows): Promise<Float64Array> {
    return this.#run({ member, rows }, rows.length, () => undefined) as Promise<Float64Array>;
  }

  async #run(...job: Parameters<Pool<Task, Outcome>['run']>): Promise<Outcome['result']> {
    const { result, runtime } = await this.#pool.run(...job);
    if (!this.runtime) this.#options.onNote?.(RUNTIME_NOTES[runtime]);
    this.runtime = runtime;
    return result;
  }

  close(): void {
    this.#pool.close();
  }
}

export async function withWorkers<T>(
  options: RunHooks & { jobs?: number },
  use: (workers: Workers) => Promise<T>,
): Promise<T> {
  const workers = new Workers(options);
  return use(workers).finally(() => workers.close());
}
