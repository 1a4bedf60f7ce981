import type { ExpressionBuilder } from 'kysely';
import { forPeople } from '../../store/locking.ts';
import type { Db, Tables } from '../../store/tables.ts';

export type Waiting = Tables['unscored'];

export interface Scored {
  waiting: Waiting;
  /** Undefined where there is nothing to score. */
  score?: { time: number; value: number };
}

/** Not a join, for which SQLite would read and sort the rows of everyone in the study for each batch. */
function studyOf(query: ExpressionBuilder<Tables, 'unscored'>) {
  return query
    .selectFrom('participants')
    .select('study')
    .whereRef('participants.id', '=', 'unscored.participant')
    .$asScalar();
}

function due(db: Db, now: number) {
  return db.selectFrom('unscored').where('due', '<=', now);
}

export function kindsWaiting(db: Db, now: number): Promise<{ study: string; source: Waiting['source'] }[]> {
  return due(db, now)
    .select((query) => [studyOf(query).as('study'), 'source'])
    .distinct()
    .execute();
}

/** The newest first, so that a backlog does not hold up the scores that a decision still has use for. */
export function nextWaiting(
  db: Db,
  study: string,
  source: Waiting['source'],
  now: number,
  most: number,
): Promise<Waiting[]> {
  return due(db, now)
    .selectAll()
    .where(studyOf, '=', study)
    .where('source', '=', source)
    .orderBy('due', 'desc')
    .limit(most)
    .execute();
}

/** Stores the scores and takes their rows off the queue. With `awaitsMore`, one with no score waits for readings. */
export async function settle(
  db: Db,
  all: readonly Scored[],
  received: number,
  awaitsMore: boolean,
): Promise<void> {
  const people = all.map(({ waiting }) => waiting.participant);
  await forPeople(db, people, async (transaction) => {
    for (const { waiting, score } of all) {
      const { participant, source, item, pieces } = waiting;
      if (!score && awaitsMore) {
        // A chunk that came meanwhile has raised `pieces`, and the window stays due.
        await transaction
          .updateTable('unscored')
          .set({ due: null })
          .where((is) => is.and({ participant, source, item, pieces }))
          .execute();
        continue;
      }
      const { numDeletedRows } = await transaction
        .deleteFrom('unscored')
        .where((is) => is.and({ participant, source, item }))
        .executeTakeFirstOrThrow();
      // No row means that the person was erased meanwhile.
      if (score && numDeletedRows > 0)
        await transaction
          .insertInto('scores')
          .values({ participant, source, received, ...score })
          .onConflict((on) => on.doNothing())
          .execute();
    }
  });
}
