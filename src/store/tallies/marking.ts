import type { Db } from '../tables.ts';

/** Has the person's days counted again from this instant on. */
export async function markStale(db: Db, participant: string, from: number): Promise<void> {
  await db
    .updateTable('tallies')
    .set({ stale: from })
    .where('participant', '=', participant)
    .where((is) => is.or([is('stale', 'is', null), is('stale', '>', from)]))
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
  else await markStale(db, participant, earlier ? Math.min(time, earlier.time) : time);
}
