import { type ChildProcess, fork } from 'node:child_process';
import { availableParallelism, constants, freemem, setPriority } from 'node:os';
import { interrupted, messageOf, UnlitError } from './errors.ts';

type ToWorker = { shared: unknown } | { task: unknown };
type FromWorker = { progress: number } | { result: unknown } | { failure: string };

interface Job<Task, Result> {
  task: Task;
  cost: number;
  onProgress: (share: number) => void;
  resolve: (result: Result) => void;
  reject: (error: Error) => void;
}

const WORKER_BASE_BYTES = 400e6;

/** One process a core, or fewer if each needs `bytes` of data and memory would run out. */
export function defaultJobs(bytes: number): number {
  const free = process.availableMemory?.() ?? freemem();
  const fitting = Math.floor(free / (WORKER_BASE_BYTES + bytes));
  return Math.max(1, Math.min(availableParallelism(), fitting));
}

/**
 * Runs tasks in child processes, the costliest first. Processes, not threads: ending a thread
 * inside ONNX Runtime aborts the whole program.
 */
export class Pool<Task, Result> {
  readonly #script: string;
  readonly #workers = new Map<ChildProcess, Job<Task, Result> | undefined>();
  readonly #sending = new WeakMap<ChildProcess, Promise<unknown>>();
  readonly #waiting: Job<Task, Result>[] = [];
  readonly #signal: AbortSignal | undefined;
  readonly #onAbort = (): void => this.close(interrupted());
  #shared: unknown[] = [];
  #limit = 0;
  #isMeek = false;
  #closed: Error | undefined;

  constructor(script: string, signal?: AbortSignal) {
    this.#script = script;
    this.#signal = signal;
    signal?.addEventListener('abort', this.#onAbort);
    if (signal?.aborted) this.#onAbort();
  }

  /** Starts a process now, so that it loads while the caller is still reading data. */
  warmUp(): void {
    if (!this.#closed) this.#spawn();
  }

  /**
   * Lets tasks run. Every process gets each part of `shared` once, before its first task. Meek processes have the
   * lowest priority.
   */
  open(jobs: number, shared: unknown[], { isMeek = false } = {}): void {
    this.#isMeek = isMeek;
    this.#limit = jobs;
    this.#shared = shared;
    for (const worker of this.#workers.keys()) this.#share(worker);
  }

  run(task: Task, cost: number, onProgress: (share: number) => void): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#closed) return reject(this.#closed);
      this.#waiting.push({ task, cost, onProgress, resolve, reject });
      // Deferred, so that tasks submitted together are ranked together.
      setImmediate(() => this.#dispatch());
    });
  }

  close(reason: Error = new Error('The pool is closed.')): void {
    this.#closed ??= reason;
    this.#signal?.removeEventListener('abort', this.#onAbort);
    for (const job of [...this.#waiting.splice(0), ...this.#workers.values()]) job?.reject(reason);
    for (const worker of this.#workers.keys()) worker.kill('SIGKILL');
    this.#workers.clear();
  }

  /** In turn: every message that waits in a pipe is a copy, and together they may be the whole study. */
  #send(worker: ChildProcess, message: ToWorker): void {
    const sent = Promise.resolve(this.#sending.get(worker))
      .then(() => new Promise((resolve) => worker.send(message, resolve)))
      .catch((error: Error) => this.close(error));
    this.#sending.set(worker, sent);
  }

  #share(worker: ChildProcess): void {
    for (const shared of this.#shared) this.#send(worker, { shared });
  }

  #spawn(): ChildProcess {
    const worker = fork(this.#script, {
      serialization: 'advanced',
      execArgv: [],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    if (this.#isMeek && worker.pid) setPriority(worker.pid, constants.priority.PRIORITY_LOW);
    const lost = (cause: unknown): void => {
      const problem = `A worker process stopped (${messageOf(cause)}).`;
      this.close(new UnlitError('failed', problem, 'If memory ran out, lower --jobs.'));
    };
    worker.on('error', lost).on('exit', (code, signal) => lost(signal ?? `exit code ${code}`));
    worker.on('message', (message: FromWorker) => this.#receive(worker, message));
    this.#workers.set(worker, undefined);
    this.#share(worker);
    return worker;
  }

  #receive(worker: ChildProcess, message: FromWorker): void {
    const job = this.#workers.get(worker);
    if (!job) return;
    if ('progress' in message) job.onProgress(message.progress);
    else if ('failure' in message) this.close(new Error(message.failure));
    else {
      this.#workers.set(worker, undefined);
      job.resolve(message.result as Result);
      this.#dispatch();
    }
  }

  #dispatch(): void {
    this.#waiting.sort((a, b) => b.cost - a.cost);
    while (this.#waiting.length > 0) {
      const idle = [...this.#workers].find(([, job]) => !job)?.[0];
      if (!idle && this.#workers.size >= this.#limit) return;
      const worker = idle ?? this.#spawn();
      const [job] = this.#waiting.splice(0, 1);
      this.#workers.set(worker, job);
      this.#send(worker, { task: job.task });
    }
  }
}

/** The other end of a `Pool`: the whole of a worker script. */
export function serveTasks<Task, Result>(
  handle: (task: Task, shared: unknown[], onProgress: (share: number) => void) => Promise<Result>,
): void {
  const shared: unknown[] = [];
  const send = (message: FromWorker): void => {
    // A failed send means that the parent is gone.
    process.send?.(message, undefined, undefined, (error) => error && process.exit(1));
  };
  // Ctrl-C reaches the whole process group, and the parent decides what it means.
  process.on('SIGINT', () => undefined).on('disconnect', () => process.exit());
  process.on('message', (message: ToWorker) => {
    if ('shared' in message) shared.push(message.shared);
    else {
      handle(message.task as Task, shared, (progress) => send({ progress })).then(
        (result) => send({ result }),
        (error: unknown) => send({ failure: messageOf(error) }),
      );
    }
  });
}
