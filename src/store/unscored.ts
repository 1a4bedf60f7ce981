// Written in the transaction that stores the data, so that neither a restart nor a crash loses a score.
import { sql } from 'kysely';
import { WINDOW_MS } from '../signals/sensors/windows.ts';
import type { Burst } from './chunks.ts';
import type { Db } from './tables.ts';

const ROWS_AT_ONCE = 1000;

export async function queueWindows(db: Db, participant: string, { time, offsets }: Burst): Promise<void> {
  const slots = new Set<number>();
  for (const offset of offsets) slots.add(Math.floor((time + offset) / WINDOW_MS));
  const rows = Array.from(slots, (slot) => {
    const due = (slot + 1) * WINDOW_MS;
    return { participant, source: 'sensors' as const, item: String(due), since: time, due, pieces: 1 };
  });
  while (rows.length > 0)
    await db
      .insertInto('unscored')
      .values(rows.splice(0, ROWS_AT_ONCE))
      .onConflict((on) =>
        on.columns(['participant', 'source', 'item']).doUpdateSet({
          since: sql`case when excluded.since < unscored.since then excluded.since else unscored.since end`,
          due: sql`excluded.due`,
          pieces: sql`unscored.pieces + 1`,
        }),
      )
      .execute();
}

export async function queuePhoto(db: Db, participant: string, id: string): Promise<void> {
  await db
    .insertInto('unscored')
    .values({ participant, source: 'photos', item: id, since: 0, due: 0, pieces: 1 })
    .execute();
}
