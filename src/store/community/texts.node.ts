// SQLite leaves copies of rows in the gaps of pages when it moves them, and only a sweep of the whole file
// removes those. A forum deletes too often for that. So texts are only ever appended, and are blanked at
// their own length, which never moves a row.
import { askForScrub } from '../scrubbing/scrub.node.ts';
import type { Db } from '../tables.ts';
import { inBatches } from './communities.ts';
import { PAGE, paged } from './paging.node.ts';

export interface Wording {
  title: string;
  text: string;
}

/** The id of the first; the others follow it. Call this within `forForums`. */
export async function addTexts(db: Db, wordings: readonly Wording[]): Promise<number> {
  const { last } = await db
    .selectFrom('post_texts')
    .select(({ fn }) => fn.max('id').as('last'))
    .executeTakeFirstOrThrow();
  const first = (last ?? 0) + 1;
  for (const batch of inBatches(
    wordings.map(({ title, text }, index) => ({ id: first + index, title, text })),
  ))
    await db.insertInto('post_texts').values(batch).execute();
  return first;
}

export async function blankTexts(db: Db, ids: readonly number[]): Promise<void> {
  const blank = (text: string): string => ' '.repeat(Buffer.byteLength(text));
  for (const batch of inBatches(ids)) {
    for (const own of await db.selectFrom('post_texts').selectAll().where('id', 'in', batch).execute())
      await db
        .updateTable('post_texts')
        .set({ title: blank(own.title), text: blank(own.text) })
        .where('id', '=', own.id)
        .execute();
    await askForScrub(db, 'empty the log');
  }
}

export function postsWithText(db: Db, study: string) {
  return db
    .selectFrom('posts')
    .innerJoin('post_texts', 'post_texts.id', 'posts.wording')
    .where('posts.study', '=', study);
}

export function readablePosts(db: Db, study: string) {
  return postsWithText(db, study).select([
    'posts.id',
    'thread',
    'parent',
    'author',
    'time',
    'label',
    'title',
    'text',
    'stale',
  ]);
}

export function allPosts(db: Db, study: string) {
  const query = readablePosts(db, study).orderBy('posts.id').limit(PAGE);
  return paged(
    (after) => query.where('posts.id', '>', after).execute(),
    ({ id }) => id,
  );
}

export function latestPosts(db: Db, study: string, author: string, count: number) {
  return readablePosts(db, study)
    .select('status')
    .where('author', '=', author)
    .orderBy('time', 'desc')
    .orderBy('posts.id', 'desc')
    .limit(count)
    .execute();
}
