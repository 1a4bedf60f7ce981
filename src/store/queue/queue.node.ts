// The jobs that processes share, kept by pg-boss. It is loaded only for PostgreSQL.
import type PgBoss from 'pg-boss';
import { messageOf, UnlitError } from '../../core/errors.ts';
import { MINUTE, SECOND } from '../../core/time.ts';
import { STATEMENTS } from './statements.ts';

export const DEFAULT_LEASE = 30 * SECOND;
const RENEWALS_A_LEASE = 6;
const LONGEST_RENEWAL = 2 * SECOND;

/** A `client` only hands work in. */
export type Role = 'server' | 'worker' | 'client';

/** A job that this process has taken. It stays this process's for as long as that lives and can say so. */
export interface Held<Data = unknown> {
  id: string;
  data: Data;
  /** From 0. */
  attempt: number;
  /** Aborted once it has been withdrawn, or given to another. */
  lost: AbortSignal;
  /** Set it, and the sender will see it. */
  progress: number;
  complete(output: object): Promise<void>;
  /** Offers it again, if it has tries left. */
  fail(cause: string): Promise<void>;
  drop(): Promise<void>;
}

export interface Survey {
  /** The queues that have a job to take. */
  ready: string[];
  hasWorkers: boolean;
  /** False for a lease's length after PostgreSQL starts, when silence says nothing of a process. */
  isSettled: boolean;
}

export class Queue {
  readonly lease: number;
  readonly #boss: PgBoss;
  readonly #db: PgBoss.Db;

  constructor(boss: PgBoss, lease: number) {
    this.#boss = boss;
    this.#db = (boss as unknown as { getDb(): PgBoss.Db }).getDb();
    this.lease = lease;
  }

  async query<Row>(name: keyof typeof STATEMENTS, ...values: unknown[]): Promise<Row[]> {
    return (await this.#db.executeSql(STATEMENTS[name], values)).rows;
  }

  async isDefined(name: string): Promise<boolean> {
    return (await this.#boss.getQueue(name)) !== null;
  }

  define(name: string, policy: PgBoss.QueuePolicy): Promise<void> {
    return this.#boss.createQueue(name, { name, policy });
  }

  async send(name: string, data: object = {}, options: PgBoss.SendOptions = {}): Promise<void> {
    await this.#boss.send(name, data, { retryLimit: 0, expireInSeconds: this.lease / SECOND, ...options });
  }

  async take<Data>(name: string, lease = this.lease): Promise<Held<Data> | undefined> {
    const [job] = await this.#boss.fetch<Data>(name, { includeMetadata: true });
    if (!job) return undefined;
    const { id, data, retryCount: attempt } = job;
    const lost = new AbortController();
    const renew = (): Promise<void> =>
      this.query('renew', name, id, attempt, lease / SECOND, { progress: held.progress }).then(
        (rows) => (rows.length === 0 ? lost.abort() : undefined),
        // While the database is away, nobody else can take the job either.
        () => undefined,
      );
    const timer = setInterval(renew, Math.min(LONGEST_RENEWAL, lease / RENEWALS_A_LEASE));
    const end = async (say: () => Promise<unknown>): Promise<void> => {
      clearInterval(timer);
      if (!lost.signal.aborted) await say();
    };
    const held: Held<Data> = {
      id,
      data,
      attempt,
      lost: lost.signal,
      progress: 0,
      complete: (output) => end(() => this.#boss.complete(name, id, output)),
      fail: (cause) => end(() => this.#boss.fail(name, id, { cause })),
      drop: () => end(() => this.#boss.deleteJob(name, id)),
    };
    if (Number(job.expireInSeconds) !== lease / SECOND) await renew();
    return held;
  }

  async survey(): Promise<Survey> {
    return (await this.query<Survey>('survey', this.lease / SECOND))[0];
  }

  /** Frees the jobs of processes that have fallen silent, and clears old ones away. */
  async maintain(): Promise<void> {
    await this.#boss.maintain();
  }

  close(): Promise<void> {
    return this.#boss.stop({ graceful: false });
  }
}

export async function openQueue(url: string, role: Role, lease = DEFAULT_LEASE): Promise<Queue> {
  const { default: Boss } = await import('pg-boss');
  const connection = { max: 3, keepAlive: true, connectionTimeoutMillis: 10 * SECOND, query_timeout: MINUTE };
  const boss = new Boss({
    ...connection,
    connectionString: url,
    application_name: `unlit ${role}`,
    migrate: role !== 'client',
    schedule: false,
    supervise: false,
    archiveCompletedAfterSeconds: 3600,
    deleteAfterDays: 1,
  });
  // A lost connection fails its query and is replaced. Unheard, the event would end the process.
  boss.on('error', () => undefined);
  await boss.start().catch(async (error: unknown) => {
    await (boss as unknown as { getDb(): { close(): Promise<void> } }).getDb().close();
    const { host, pathname } = new URL(url);
    throw new UnlitError(
      'failed',
      `The queue of jobs cannot be opened (${messageOf(error) || Object(error).code}).`,
      'Check the address, and that `unlit serve` or `unlit worker` can run on it.',
      { file: `postgres://${host}${pathname}` },
    );
  });
  return new Queue(boss, lease);
}
