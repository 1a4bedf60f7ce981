import { createRequire } from 'node:module';
import { messageOf } from '../../core/errors.ts';
import { Pool } from '../../core/pool.node.ts';
import { HOUR, MINUTE } from '../../core/time.ts';
import { protocolOf } from '../../store/studies.ts';
import type { Services } from '../route.ts';
import { type Figures, figuresOf } from './figures.node.ts';
import { keptFigures } from './kept.node.ts';
import type { Task } from './worker.node.ts';

/** The most that a request reads for itself. */
const SMALL = { participants: 50, decisions: 20_000 };
const OLDEST = { watched: MINUTE, unwatched: HOUR };

export interface Reading {
  figures: Figures | undefined;
  /** Whether newer ones are on their way. */
  updating: boolean;
}

/**
 * Each trial's figures. A small trial's are worked out on request. A large one's take seconds, so a child
 * process keeps them recent and a request takes the latest.
 */
export class Board {
  readonly #services: Pick<Services, 'store' | 'now' | 'log'>;
  /** When each study's work last failed. It is not tried again at once. */
  readonly #failed = new Map<string, number>();
  readonly #running = new Map<string, Pool<Task, void>>();

  constructor(services: Pick<Services, 'store' | 'now' | 'log'>) {
    this.#services = services;
  }

  async read(study: string): Promise<Reading> {
    const { store, now } = this.#services;
    if (await this.#isSmall(study))
      return { figures: await figuresOf(store.db, study, now()), updating: false };
    const figures = await this.#latest(study, OLDEST.watched);
    const updating = this.#running.has(study);
    if (figures || updating) return { figures, updating };
    throw new Error('The trial’s figures could not be worked out.');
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

  isBusy(): boolean {
    return this.#running.size > 0;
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

  /** If there are none, or they are older than `age`, it has them renewed. */
  async #latest(study: string, age: number): Promise<Figures | undefined> {
    const kept = await keptFigures(this.#services.store.db, study);
    const since = (time = 0): number => Math.abs(Date.now() - time);
    if (since(kept?.saved) > age && since(this.#failed.get(study)) > MINUTE && !this.#running.has(study))
      void this.#renew(study);
    return kept?.figures;
  }

  async #renew(study: string): Promise<void> {
    const { store, now, log } = this.#services;
    const pool = new Pool<Task, void>(createRequire(import.meta.url).resolve('#results-worker'));
    this.#running.set(study, pool);
    pool.open(1, []);
    try {
      await pool.run({ location: store.location, study, now: now() }, 1, () => undefined);
    } catch (error) {
      this.#failed.set(study, Date.now());
      if (this.#running.has(study)) log('error', { job: 'results', study, error: messageOf(error) });
    } finally {
      pool.close();
      this.#running.delete(study);
    }
  }
}
