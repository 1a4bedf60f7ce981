import { sql } from 'kysely';
import type { Rows } from '../../core/numbers.ts';
import type { Chances } from '../../signals/posts/chances.ts';
import type { Community } from '../../signals/posts/community.ts';
import { signAt } from '../../signals/posts/journeys.ts';
import { scoreRows, withModel } from '../../signals/posts/scoring.node.ts';
import { SMOKING_LEXICON } from '../../signals/posts/text/lexicon.ts';
import type { SavedModel } from '../../signals/signal.node.ts';
import { UNLABELLED } from '../../study/forum.ts';
import type { Db } from '../tables.ts';
import { inBatches, inTurn, outdateMembers } from './communities.ts';
import { readThreads } from './reading.node.ts';
import { lotOf } from './receiving.node.ts';

/** Past this many, reading everything once is quicker than gathering their threads and authors. */
const MOST_BY_THREAD = 5000;
const WITHOUT_MODEL = { lexicon: SMOKING_LEXICON, retrospective: false };

/** A post is context for those after it, so they are read again too. */
function affectedRows({ order, thread }: Community, stale: number[], retrospective: boolean): Rows {
  const touched = new Set(retrospective ? thread.filter((_, row) => stale[row] > 0) : []);
  return order.filter((row) => {
    if (stale[row] > 0) touched.add(thread[row]);
    return touched.has(thread[row]);
  });
}

async function save(
  db: Db,
  study: string,
  { community, stale }: Awaited<ReturnType<typeof readThreads>>,
  rows: Rows,
  chances: Chances | undefined,
): Promise<void> {
  const { ids, label, author, authors } = community;
  const known = chances ?? ([0, 1, 2].map(() => new Float64Array(ids.length)) as Chances);
  for (const batch of inBatches([...rows.toSorted()])) {
    const values = batch.map((row) => {
      const { status, stated, admitsRelapse } = signAt(community, known, row);
      return sql`(${sql.join([
        ids[row],
        stale[row],
        chances || label[row] !== UNLABELLED ? status : null,
        chances ? 1 - Math.max(...chances.map((own) => own[row])) : lotOf(ids[row]),
        stated?.days ?? null,
        stated?.unit ?? null,
        Number(admitsRelapse),
      ])})`;
    });
    await inTurn(db, async (transaction) => {
      // A post that changed in the meantime has another count, and stays stale.
      await sql`with signs (id, stale, status, doubt, days, unit, relapse) as (values ${sql.join(values)})
        update posts set stale = 0, status = signs.status, doubt = cast(signs.doubt as double precision),
          days = cast(signs.days as double precision), unit = cast(signs.unit as double precision),
          relapse = cast(signs.relapse as integer)
        from signs
        where study = ${study} and posts.id = signs.id and posts.stale + 0 = cast(signs.stale as integer)`.execute(
        transaction,
      );
      await outdateMembers(
        transaction,
        study,
        batch.map((row) => authors[author[row]] ?? null),
      );
    });
  }
}

/** Gives a status to the posts that changed or, with `everything`, to all. Without a model only labels count. */
export async function guessStatuses(
  db: Db,
  study: string,
  saved: SavedModel | undefined,
  everything: boolean,
): Promise<void> {
  const waiting = await db
    .selectFrom('posts')
    .select('thread')
    .where('study', '=', study)
    .where('stale', '>', 0)
    .limit(MOST_BY_THREAD)
    .execute();
  if (!everything && waiting.length === 0) return;
  const threads =
    everything || waiting.length === MOST_BY_THREAD
      ? 'all'
      : [...new Set(waiting.map(({ thread }) => thread))];
  const work = async (
    reading: typeof WITHOUT_MODEL,
    score?: (community: Community, rows: Rows) => Promise<Chances>,
  ): Promise<void> => {
    const read = await readThreads(db, study, threads, reading);
    const { community, stale } = read;
    const rows = everything ? community.order : affectedRows(community, stale, reading.retrospective);
    await save(db, study, read, rows, await score?.(community, rows));
  };
  if (!saved) return work(WITHOUT_MODEL);
  await withModel(saved, { jobs: 1 }, (model, openOn) =>
    work(model, async (community, rows) => scoreRows({ community, score: await openOn(community) }, rows)),
  );
}
