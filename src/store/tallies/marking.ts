import { MINUTE } from '../../core/time.ts';
import type { Db } from '../tables.ts';

/** Every zone's offset is a multiple of it, so none straddles a local hour. */
export const QUARTER = 15 * MINUTE;

/** Has the person's days counted again from this instant on. */
function marking(db: Db, participant: string, from: number) {
  return db
    .updateTable('tallies')
    .set({ stale: from })
    .where('participant', '=', participant)
    .where((is) => is.or([is('stale', 'is', null), is('stale', '>', from)]));
}

/** Motion is tallied by the quarter of an hour, so only a quarter's first chunk changes anything. */
export async function markChunk(db: Db, participant: string, id: string, time: number): Promise<void> {
  const start = Math.floor(time / QUARTER) * QUARTER;
  const others = db
    .selectFrom('chunks')
    .select('time')
    .where('participant', '=', participant)
    .where('time', '>=', start)
    .where('time', '<', start + QUARTER)
    .where('id', '!=', id);
  await marking(db, participant, time)
    .where(({ not, exists }) => not(exists(others)))
    .execute();
}

interface Saved {
  time: number;
  target?: string;
  prompt?: string;
  changes?: { timezone?: string };
}

/** A record can also change the day of the event that it takes back, or of the prompt that it answers. */
export async function markRecord(db: Db, participant: string, record: Saved): Promise<void> {
  const { time, target, prompt, changes } = record;
  const own = (table: 'records' | 'prompts', id: string) =>
    db.selectFrom(table).where('participant', '=', participant).where('id', '=', id);
  const earlier = target
    ? await own('records', target).select('time').executeTakeFirst()
    : prompt && (await own('prompts', prompt).select('due as time').executeTakeFirst());
  // A journey can move anything since to another day, and a sensor's hours are only ever added to.
  if (changes?.timezone) await db.deleteFrom('tallies').where('participant', '=', participant).execute();
  else await marking(db, participant, earlier ? Math.min(time, earlier.time) : time).execute();
}
