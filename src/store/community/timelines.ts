import { type Attempt, attemptsOf, type Sign, stageOf } from '../../signals/posts/timeline.ts';
import type { Db, Tables } from '../tables.ts';
import { inBatches, inTurn } from './communities.ts';
import type { Member } from './members.ts';

export type StoredAttempt = Omit<Attempt, 'rows'>;
type ClearPost = Pick<Tables['posts'], 'id' | 'time' | 'status' | 'days' | 'unit' | 'relapse'>;

const STORIES = 8;

/** `posts` are one author's, in order of time. */
function timelineOf(posts: ClearPost[]): Pick<Member, 'stage' | 'last_clear' | 'attempts' | 'stories'> {
  const signs = posts.map(
    ({ time, status, days, unit, relapse }, row): Sign => ({
      row,
      time,
      status: status ?? 'unclear',
      stated: days === null ? undefined : { days, unit: unit ?? 1 },
      admitsRelapse: relapse === 1,
    }),
  );
  const attempts = attemptsOf(signs);
  const last = attempts.at(-1);
  // Spread over the attempt, as readers at each stage want another part of it.
  const stories = last?.rows.filter((_, index) => index % Math.ceil(last.rows.length / STORIES) === 0);
  return {
    stage: stageOf(signs, attempts),
    last_clear: signs.at(-1)?.time ?? null,
    attempts: JSON.stringify(attempts.map(({ rows: _, ...attempt }): StoredAttempt => attempt)),
    stories: stories && !last?.ending ? JSON.stringify(stories.map((row) => posts[row].id)) : null,
  };
}

/** A name is not kept once it has no post, opt-in or link. */
async function dropIdle(db: Db, study: string, authors: string[]): Promise<void> {
  let idle = db
    .deleteFrom('forum_members')
    .where('study', '=', study)
    .where('author', 'in', authors)
    .where('opted_in', 'is', null);
  for (const table of ['posts', 'forum_links'] as const)
    idle = idle.where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom(`${table as 'posts'} as other`)
            .select('other.author')
            .where('other.study', '=', study)
            .whereRef('other.author', '=', 'forum_members.author'),
        ),
      ),
    );
  await idle.execute();
}

export async function refreshTimelines(db: Db, study: string): Promise<void> {
  const members = await db
    .selectFrom('forum_members')
    .select(['author', 'stale'])
    .where('study', '=', study)
    .where('stale', '>', 0)
    .execute();
  for (const batch of inBatches(members, 100)) {
    const authors = batch.map(({ author }) => author);
    const byAuthor = new Map<string | null, ClearPost[]>(authors.map((author) => [author, []]));
    const posts = await db
      .selectFrom('posts')
      .select(['id', 'author', 'time', 'status', 'days', 'unit', 'relapse'])
      .where('study', '=', study)
      .where('author', 'in', authors)
      .where('status', 'in', ['quit', 'smoking'])
      .orderBy('author')
      .orderBy('time')
      .orderBy('id')
      .execute();
    for (const post of posts) byAuthor.get(post.author)?.push(post);
    await inTurn(db, async (transaction) => {
      for (const { author, stale } of batch)
        await transaction
          .updateTable('forum_members')
          .set({ ...timelineOf(byAuthor.get(author) ?? []), stale: 0 })
          .where('study', '=', study)
          .where('author', '=', author)
          .where('stale', '=', stale)
          .execute();
      await dropIdle(transaction, study, authors);
    });
  }
}
