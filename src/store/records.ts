import type { PhoneRecord } from '../trial/uploads.ts';
import type { Db } from './tables.ts';
import { markRecord } from './tallies/marking.ts';

type Kind = Exclude<PhoneRecord['kind'], 'motion'>;

/** A record as it was accepted, with its time on the server's clock. */
export type Stored<K extends Kind> = Omit<Extract<PhoneRecord, { kind: K }>, 'photo'> & {
  received: number;
  trigger: string;
};

/** In order of time. */
export async function recordsOf<K extends Kind>(db: Db, participant: string, kind: K): Promise<Stored<K>[]> {
  const rows = await db
    .selectFrom('records')
    .select(['id', 'kind', 'time', 'received', 'trigger', 'body'])
    .where('participant', '=', participant)
    .where('kind', '=', kind)
    .orderBy('time')
    .orderBy('received')
    .orderBy('id')
    .execute();
  return rows.map(({ body, ...row }) => ({ ...JSON.parse(body), ...row }));
}

export async function saveRecord(
  db: Db,
  participant: string,
  { id, kind, time, received, trigger, ...body }: Stored<Kind>,
): Promise<void> {
  await db
    .insertInto('records')
    .values({ participant, id, kind, time, received, trigger, body: JSON.stringify(body) })
    .execute();
  await markRecord(db, participant, { time, ...body });
}

/** Those that were not taken back. */
export async function eventsOf(db: Db, participant: string): Promise<Stored<'event'>[]> {
  const undone = new Set((await recordsOf(db, participant, 'undo')).map(({ target }) => target));
  return (await recordsOf(db, participant, 'event')).filter(({ id }) => !undone.has(id));
}
