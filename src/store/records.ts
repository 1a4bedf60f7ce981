import type { PhoneRecord } from '../trial/uploads.ts';
import type { Db } from './tables.ts';
import { markRecord } from './tallies/marking.ts';

type Kind = Exclude<PhoneRecord['kind'], 'motion'>;

/** A record as it was accepted, with its time on the server's clock. */
export type Stored<K extends Kind> = Omit<Extract<PhoneRecord, { kind: K }>, 'photo'> & {
  received: number;
  trigger: string;
};

function recordsQuery(db: Db, participant: string, kind: Kind) {
  return db
    .selectFrom('records')
    .select(['id', 'time', 'received', 'trigger', 'body'])
    .where('participant', '=', participant)
    .where('kind', '=', kind)
    .orderBy('time')
    .orderBy('received')
    .orderBy('id');
}

async function recordsIn<K extends Kind>(
  query: ReturnType<typeof recordsQuery>,
  kind: K,
): Promise<Stored<K>[]> {
  return (await query.execute()).map(({ id, time, received, trigger, body }) =>
    // Several times quicker than spreading them.
    Object.assign(JSON.parse(body), { id, kind, time, received, trigger }),
  );
}

/** In order of time. */
export function recordsOf<K extends Kind>(db: Db, participant: string, kind: K): Promise<Stored<K>[]> {
  return recordsIn(recordsQuery(db, participant, kind), kind);
}

/** In order of time. It spares reading the answers to other surveys. */
export async function answersTo(
  db: Db,
  participant: string,
  surveys: string[],
): Promise<Stored<'answers'>[]> {
  if (surveys.length === 0) return [];
  const likely = recordsQuery(db, participant, 'answers').where((is) =>
    is.or(surveys.map((survey) => is('body', 'like', `%"survey":"${survey}"%`))),
  );
  return (await recordsIn(likely, 'answers')).filter(({ survey }) => surveys.includes(survey));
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
