import { giveWay } from '../../core/giving-way.node.ts';
import { forForums } from '../locking.ts';
import { askForScrub } from '../scrubbing/scrub.node.ts';
import type { Db, Tables } from '../tables.ts';
import { addTombstone, memberMark, saltOf } from '../tombstones.node.ts';
import { inBatches, noteChange } from './communities.ts';
import { blankTexts } from './texts.node.ts';
import type { Removal } from './verdict.ts';

type Doomed = Pick<Tables['posts'], 'id' | 'author' | 'wording'>;

const POSTS_PER_COMMIT = 250;

function postsWhere(db: Db, study: string, column: 'thread' | 'author', value: string) {
  return db
    .selectFrom('posts')
    .select(['id', 'author', 'wording'])
    .where('study', '=', study)
    .where(column, '=', value);
}

/** Their texts and the labels that were given to those texts. */
export async function dropWordings(db: Db, study: string, posts: readonly Doomed[]): Promise<void> {
  await blankTexts(
    db,
    posts.map(({ wording }) => wording),
  );
  for (const batch of inBatches(posts.map(({ id }) => id)))
    await db.deleteFrom('post_labels').where('study', '=', study).where('post', 'in', batch).execute();
}

export async function dropPosts(db: Db, study: string, posts: readonly Doomed[]): Promise<void> {
  if (posts.length === 0) return;
  await dropWordings(db, study, posts);
  for (const batch of inBatches(posts.map(({ id }) => id)))
    await db.deleteFrom('posts').where('study', '=', study).where('id', 'in', batch).execute();
  await noteChange(
    db,
    study,
    posts.map(({ author }) => author),
  );
}

export async function recordRemovals(
  db: Db,
  study: string,
  removals: readonly (Removal & { id: string })[],
): Promise<void> {
  for (const batch of inBatches(removals)) {
    const ids = batch.map(({ id }) => id);
    await db.deleteFrom('post_removals').where('study', '=', study).where('id', 'in', ids).execute();
    await db
      .insertInto('post_removals')
      .values(batch.map((own) => ({ ...own, study })))
      .execute();
  }
}

/** Drops the thread's posts, and keeps out any that come later. A private thread never opens again. */
export async function closeThread(
  db: Db,
  study: string,
  thread: string,
  reason: Tables['closed_threads']['reason'],
): Promise<void> {
  await db
    .insertInto('closed_threads')
    .values({ study, thread, reason })
    .onConflict((on) =>
      reason === 'private' ? on.columns(['study', 'thread']).doUpdateSet({ reason }) : on.doNothing(),
    )
    .execute();
  await dropPosts(db, study, await postsWhere(db, study, 'thread', thread).execute());
}

async function erasePosts(db: Db, study: string, posts: readonly Doomed[]): Promise<void> {
  await dropPosts(db, study, posts);
  const removals = posts.map(({ id }) => ({
    id,
    reason: 'erased' as const,
    version: 0,
    edited: 0,
    deleted_at: null,
    recoverable: 0,
  }));
  await recordRemovals(db, study, removals);
}

/** A busy member has thousands, which in one commit would hold up everyone. The last are left for `eraseMember`. */
export async function eraseMostPosts(db: Db, study: string, author: string): Promise<void> {
  const eraseSome = async (own: Db): Promise<boolean> => {
    const posts = await postsWhere(own, study, 'author', author)
      .limit(POSTS_PER_COMMIT + 1)
      .execute();
    if (posts.length <= POSTS_PER_COMMIT) return false;
    await erasePosts(own, study, posts.slice(1));
    return true;
  };
  while (await forForums(db, eraseSome)) await giveWay();
}

/** Their name, posts, opt-in and link. No import brings those posts back. */
export async function eraseMember(db: Db, study: string, author: string, time: number): Promise<void> {
  await erasePosts(db, study, await postsWhere(db, study, 'author', author).execute());
  for (const table of ['forum_links', 'forum_members'] as const)
    await db.deleteFrom(table).where('study', '=', study).where('author', '=', author).execute();
  await addTombstone(db, { mark: memberMark(await saltOf(db), study, author), time });
  await askForScrub(db, 'rewrite');
}
