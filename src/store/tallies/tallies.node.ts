// Reading a study's every row takes seconds, so the dashboard reads a tally of each person's days.

import { type ExpressionBuilder, sql } from 'kysely';
import { giveWay } from '../../core/giving-way.node.ts';
import { forPeople } from '../locking.ts';
import { personFrom } from '../participants.ts';
import { currentProtocol, type Versioned } from '../studies.ts';
import type { Db, Tables } from '../tables.ts';
import { EMPTY_TALLY, recount, type Tally } from './counting.ts';

/** One commit holds up every other request. A first count reads all of a person's rows, a later one a few days'. */
const PEOPLE_PER_COMMIT = { first: 10, later: 40 };

/** When the first was due of the prompts that have closed since the last count. */
function closedSince(query: ExpressionBuilder<Tables, 'tallies'>, now: number) {
  return query
    .selectFrom('prompts')
    .select(({ fn }) => fn.min('due').as('due'))
    .whereRef('prompts.participant', '=', 'tallies.participant')
    .whereRef('expires', '>', 'tallies.counted')
    .where('expires', '<=', now)
    .$asScalar();
}

/** `db` is a transaction. */
async function refreshSome(db: Db, ids: string[], current: Versioned, now: number): Promise<void> {
  const people = db.selectFrom('participants').where('id', 'in', ids);
  await db
    .insertInto('tallies')
    .columns(['participant', 'counted', 'stale', 'days'])
    .expression(
      people.select([
        'id',
        sql.lit(0).as('counted'),
        sql.lit(0).as('stale'),
        sql.lit(JSON.stringify(EMPTY_TALLY)).as('days'),
      ]),
    )
    .onConflict((on) => on.doNothing())
    .execute();
  await db
    .updateTable('tallies')
    .set((query) => ({ stale: closedSince(query, now) }))
    .where('participant', 'in', ids)
    .where((is) => is.or([is('stale', 'is', null), is('stale', '>', closedSince(is, now))]))
    .execute();
  const rows = await people
    .innerJoin('tallies', 'participant', 'id')
    .selectAll()
    .where('stale', 'is not', null)
    .execute();
  if (rows.length === 0) return;
  const all = rows.map((row) => ({
    person: personFrom(row, current),
    stale: Number(row.stale),
    tally: JSON.parse(row.days),
  }));
  await recount(db, all, now);
  await db
    .insertInto('tallies')
    .values(all.map((own) => ({ participant: own.person.id, counted: now, days: JSON.stringify(own.tally) })))
    .onConflict((on) =>
      on
        .column('participant')
        .doUpdateSet(({ ref }) => ({ counted: now, stale: null, days: ref('excluded.days') })),
    )
    .execute();
}

function peopleOf(db: Db, study: string, only?: string) {
  const people = db.selectFrom('participants').where('study', '=', study);
  return only === undefined ? people : people.where('id', '=', only);
}

/** Counts whatever has changed, for everyone or for `only` one person. It stops at `most` who were counted before. */
export async function refreshTallies(
  db: Db,
  study: string,
  now: number,
  only?: string,
  most = Infinity,
): Promise<void> {
  const behind = await peopleOf(db, study, only)
    .leftJoin('tallies', 'participant', 'id')
    .select(['id', 'counted'])
    .where((is) =>
      is.or([
        is('counted', 'is', null),
        is('stale', 'is not', null),
        is(closedSince(is as unknown as ExpressionBuilder<Tables, 'tallies'>, now), 'is not', null),
      ]),
    )
    .execute();
  if (behind.length === 0) return;
  const current = await currentProtocol(db, study);
  for (const [kind, size] of Object.entries(PEOPLE_PER_COMMIT)) {
    const ids = behind.filter(({ counted }) => (counted === null) === (kind === 'first')).map(({ id }) => id);
    const count = kind === 'first' ? ids.length : Math.min(ids.length, most);
    for (let start = 0; start < count; start += size) {
      const some = ids.slice(start, start + size);
      await forPeople(db, some, (own) => refreshSome(own, some, current, now));
      await giveWay();
    }
  }
}

/** Gives the tally for a person's id. If many have changed, some are as the chore left them a few seconds ago. */
export async function talliesOf(
  db: Db,
  study: string,
  now: number,
  only?: string,
): Promise<(participant: string) => Tally> {
  await refreshTallies(db, study, now, only, PEOPLE_PER_COMMIT.later);
  const rows = await peopleOf(db, study, only)
    .innerJoin('tallies', 'participant', 'id')
    .select(['id', 'days'])
    .execute();
  const all = new Map<string, Tally>(rows.map(({ id, days }) => [id, JSON.parse(days)]));
  return (participant) => all.get(participant) ?? EMPTY_TALLY;
}
