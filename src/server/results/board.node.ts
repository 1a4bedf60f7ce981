import { createRequire } from 'node:module';
import { messageOf } from '../../core/errors.ts';
import { Pool } from '../../core/pool.node.ts';
import { HOUR, MINUTE } from '../../core/time.ts';
import { protocolOf } from '../../store/studies.ts';
import { milestonesOf } from '../../store/trials.node.ts';
import type { Services } from '../route.ts';
import { type Figures, figuresOf } from './figures.node.ts';
import type { Task } from './worker.node.ts';

/** The most that a request reads for itself. */
const SMALL = { participants: 50, decisions: 20_000 };
const OLDEST = { watched: MINUTE, unwatched: HOUR };

interface Run {
  /** What would make these figures wrong, and not merely old. */
  basis: string;
  /** In real time, whatever the server's clock. */
  ended: number;
  result: Figures | Error;
}

export interface Reading {
  figures: Figures | undefined;
  /** Whether newer ones are on their way. */
  updating: boolean;
}

/**
 * Each trial's figures. A small trial's are worked out on request. A large one's take seconds, so a child
 * process keeps them recent and a request takes the latest. They are totals, and are held only in memory.
 */
export class Board {
  readonly #services: Pick<Services, 'store' | 'now' | 'log'>;
  readonly #runs = new Map<string, Run>();
  readonly #running = new Map<string, Pool<Task, Figures>>();

  constructor(services: Pick<Services, 'store' | 'now' | 'log'>) {
    this.#services = services;
  }

  async read(study: string): Promise<Reading> {
    const { store, now } = this.#services;
    if (await this.#isSmall(study))
      return { figures: await figuresOf(store.db, study, now()), updating: false };
    const result = await this.#latest(study, OLDEST.watched);
    const updating = this.#running.has(study);
    if (!(result instanceof Error)) return { figures: result, updating };
    if (updating) return { figures: undefined, updating };
    throw result;
  }

  /** So that whoever opens the page need not wait. It takes one trial at a time. */
  async keepRecent(): Promise<void> {
    const { db } = this.#services.store;
    for (const { id } of await db.selectFrom('studies').select('id').execute()) {
      const { intervention, follow_ups } = (await protocolOf(db, id))?.protocol ?? {};
      if (this.#running.size === 0 && (intervention || follow_ups) && !(await this.#isSmall(id)))
        await this.#latest(id, OLDEST.unwatched);
    }
  }

  close(): void {
    for (const pool of this.#running.values()) pool.close();
    this.#running.clear();
  }

  async #isSmall(study: string): Promise<boolean> {
    const { db } = this.#services.store;
    for (const table of ['participants', 'decisions'] as const) {
      const beyond = db
        .selectFrom(table)
        .select('study')
        .where('study', '=', study)
        .limit(1)
        .offset(SMALL[table]);
      if (await beyond.executeTakeFirst()) return false;
    }
    return true;
  }

  /** Figures from before an erasure, an amendment or the lock are dropped. Older than `age`, they are renewed. */
  async #latest(study: string, age: number): Promise<Run['result'] | undefined> {
    const { db } = this.#services.store;
    const { version, erased } = await db
      .selectFrom('studies')
      .selectAll()
      .where('id', '=', study)
      .executeTakeFirstOrThrow();
    const basis = [version, erased, (await milestonesOf(db, study)).locked].join();
    if (this.#runs.get(study)?.basis !== basis) this.#runs.delete(study);
    const run = this.#runs.get(study);
    if (!this.#running.has(study) && (!run || performance.now() - run.ended > age))
      void this.#renew(study, basis);
    return run?.result;
  }

  async #renew(study: string, basis: string): Promise<void> {
    const { store, now, log } = this.#services;
    const pool = new Pool<Task, Figures>(createRequire(import.meta.url).resolve('#results-worker'));
    this.#running.set(study, pool);
    pool.open(1, []);
    const result = await pool
      .run({ location: store.location, study, now: now() }, 1, () => undefined)
      .catch((error: Error) => error);
    pool.close();
    const wasWanted = this.#running.delete(study);
    if (wasWanted && result instanceof Error)
      log('error', { job: 'results', study, error: messageOf(result) });
    this.#runs.set(study, { basis, ended: performance.now(), result });
  }
}
