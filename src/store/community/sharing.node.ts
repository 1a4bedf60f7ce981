import { scoreRows, withModel } from '../../signals/posts/scoring.node.ts';
import type { SavedModel } from '../../signals/signal.node.ts';
import type { Db } from '../tables.ts';
import { inBatches, inTurn } from './communities.ts';
import { linksOf } from './links.ts';
import { readThreads } from './reading.node.ts';

/** What linked authors wrote since they joined the study, and has no score yet. */
function unshared(db: Db, study: string) {
  return (
    db
      .selectFrom('forum_links as link')
      .innerJoin('participants', 'participants.id', 'link.participant')
      // As a cross join, or SQLite would start from all the posts.
      .crossJoin('posts')
      .leftJoin('scores', (on) =>
        on
          .onRef('scores.participant', '=', 'link.participant')
          .on('scores.source', '=', 'posts')
          .onRef('scores.time', '=', 'posts.time'),
      )
      .select(['link.participant', 'posts.id', 'posts.thread', 'posts.time'])
      .where('link.study', '=', study)
      .whereRef('posts.study', '=', 'link.study')
      .whereRef('posts.author', '=', 'link.author')
      .whereRef('posts.time', '>=', 'participants.joined')
      .where('scores.time', 'is', null)
  );
}

/**
 * Gives the risk signal one score for each post of a linked author: the chance that it does not show them
 * quit. A score is never rewritten, as decisions may rest on it.
 */
export async function shareScores(
  db: Db,
  study: string,
  openModel: () => Promise<SavedModel | undefined>,
  now: () => number,
): Promise<void> {
  const posts = await unshared(db, study).execute();
  const saved = posts.length > 0 && (await openModel());
  if (!saved) return;
  const values = await withModel(saved, { jobs: 1 }, async (model, openOn) => {
    const { community } = await readThreads(
      db,
      study,
      [...new Set(posts.map(({ thread }) => thread))],
      model,
    );
    const wanted = new Set(posts.map(({ id }) => id));
    const rows = community.order.filter((row) => wanted.has(community.ids[row]));
    const [quit] = await scoreRows({ community, score: await openOn(community) }, rows);
    return new Map(Array.from(rows, (row) => [community.ids[row], 1 - quit[row]]));
  });
  for (const batch of inBatches(posts, 2000))
    await inTurn(db, async (transaction) => {
      const { standing } = await linksOf(transaction, study, now());
      const consenting = new Set(standing.map(({ participant }) => participant));
      const scores = batch.flatMap(({ participant, id, time }) => {
        const value = values.get(id);
        return value === undefined || !consenting.has(participant)
          ? []
          : { participant, source: 'posts' as const, time, received: now(), value };
      });
      if (scores.length > 0)
        await transaction
          .insertInto('scores')
          .values(scores)
          .onConflict((on) => on.doNothing())
          .execute();
    });
}
