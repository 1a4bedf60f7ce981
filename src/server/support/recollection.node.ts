// Keeps what each person's records come to, so that a round reads only those that are new.
import { type Latest, STREAMS } from '../../signals/risk/cues.ts';
import type { Person } from '../../store/participants.ts';
import type { Db } from '../../store/tables.ts';
import type { Protocol } from '../../trial/protocol.ts';
import { emptyPast, noteDecision, type Past } from '../../trial/support/past.ts';
import {
  blankRecollection,
  learn,
  type Received,
  type Recollection,
} from '../../trial/support/recollection.ts';

/**
 * The release that last changed what records come to. Raising it has the next round read every record again, which
 * other upgrades are spared.
 */
export const LAST_CHANGED_IN = '0.1.0';
/** Weeks of them, which is more than the rule looks back. */
const LATEST_CANDIDATES = 400;

async function pastOf(db: Db, participant: string): Promise<Past> {
  const rows = await db
    .selectFrom('decisions')
    .select(['time', 'reason', 'risk', 'model', 'message'])
    .where('participant', '=', participant)
    .where((is) => is.or([is('reason', 'is', null), is('reason', 'in', ['low_risk', 'control_arm'])]))
    .orderBy('due', 'desc')
    .limit(LATEST_CANDIDATES)
    .execute();
  const past = emptyPast();
  for (const row of rows.reverse()) noteDecision(past, row);
  return past;
}

async function newRecords(db: Db, ids: string[], now: number): Promise<Map<string, Received[]>> {
  const rows = await db
    .selectFrom('participants')
    .leftJoin('recollections', 'recollections.participant', 'participants.id')
    .leftJoin('records', (join) =>
      join
        .onRef('records.participant', '=', 'participants.id')
        .on((is) => is('received', '>', is.fn.coalesce('until', is.lit(-1))))
        .on('received', '<=', now),
    )
    .select(['participants.id as owner', 'records.id', 'kind', 'time', 'received', 'trigger', 'records.body'])
    .where('participants.id', 'in', ids)
    .execute();
  const found = new Map(ids.map((id): [string, Received[]] => [id, []]));
  for (const { owner, id, kind, time, received, trigger, body } of rows)
    if (body) found.get(owner)?.push(Object.assign(JSON.parse(body), { id, kind, time, received, trigger }));
  return found;
}

/** As of `now`, in the order of `people`. `db` is a transaction. */
export async function recall(
  db: Db,
  people: Person[],
  protocols: Protocol[],
  now: number,
): Promise<Recollection[]> {
  const ids = people.map(({ id }) => id);
  await db
    .deleteFrom('recollections')
    .where('participant', 'in', ids)
    .where((is) => is.or([is('release', '!=', LAST_CHANGED_IN), is('until', '>', now)]))
    .execute();
  const kept = await db
    .selectFrom('recollections')
    .select(['participant', 'body'])
    .where('participant', 'in', ids)
    .execute();
  const bodies = new Map(kept.map(({ participant, body }) => [participant, body]));
  const records = await newRecords(db, ids, now);
  const all: Recollection[] = [];
  for (const person of people) {
    const body = bodies.get(person.id);
    const known = body ? JSON.parse(body) : { ...blankRecollection(), past: await pastOf(db, person.id) };
    learn(known, records.get(person.id) ?? [], person.clock, protocols);
    all.push(known);
  }
  return all;
}

export async function keep(db: Db, people: Person[], all: Recollection[], until: number): Promise<void> {
  await db
    .insertInto('recollections')
    .values(
      people.map(({ id }, index) => ({
        participant: id,
        until,
        release: LAST_CHANGED_IN,
        body: JSON.stringify(all[index]),
      })),
    )
    .onConflict((on) =>
      on.column('participant').doUpdateSet(({ ref }) => ({ until, body: ref('excluded.body') })),
    )
    .execute();
}

/** For a record that changes the past, or that came in while a round ran. The next round starts over. */
export async function forgetSince(db: Db, participant: string, since: number): Promise<void> {
  await db
    .deleteFrom('recollections')
    .where('participant', '=', participant)
    .where('until', '>=', since)
    .execute();
}

export async function latestScores(db: Db, ids: string[], now: number): Promise<Map<string, Latest>> {
  const found = new Map(ids.map((id): [string, Latest] => [id, {}]));
  for (const source of STREAMS) {
    const rows = await db
      .selectFrom('participants')
      .leftJoin('scores', (join) =>
        join
          .onRef('scores.participant', '=', 'participants.id')
          .on('scores.source', '=', source)
          .on('scores.time', '=', (query) =>
            query
              .selectFrom('scores as known')
              .select('known.time')
              .whereRef('known.participant', '=', 'participants.id')
              .where('known.source', '=', source)
              .where('known.time', '<=', now)
              .where('known.received', '<=', now)
              .orderBy('known.time', 'desc')
              .limit(1),
          ),
      )
      .select(['participants.id', 'scores.time', 'scores.value'])
      .where('participants.id', 'in', ids)
      .execute();
    for (const { id, time, value } of rows)
      if (time !== null && value !== null) (found.get(id) as Latest)[source] = { time, value };
  }
  return found;
}
