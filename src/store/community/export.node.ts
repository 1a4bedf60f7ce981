// A community as the tables of a study folder. No guess of a model is in them.
import { isoTime } from '../../core/time.ts';
import type { Db } from '../tables.ts';
import { linksOf } from './links.ts';
import { PAGE, paged } from './paging.node.ts';
import { allPosts } from './texts.node.ts';

type Cells = Record<string, string | null>;

export interface CommunityTable {
  file: string;
  /** Each with its meaning. */
  columns: Record<string, string>;
  rows(db: Db, study: string, now: number): AsyncIterable<Cells[]>;
}

export const COMMUNITY_TABLES = {
  posts: {
    file: 'posts.csv',
    columns: {
      id: 'The forum’s id of the post',
      thread: 'The thread that it is in',
      parent: 'The post that it answers; empty for one that opens a thread',
      author: 'The writer’s name in the forum; empty if it is not known',
      time: 'When it was written',
      title: 'The thread’s title, on its opening post',
      text: 'Its latest wording, as plain text',
      status: 'quit, smoking or unclear, as coders settled it or a file gave it; never a model’s guess',
    },
    async *rows(db, study) {
      for await (const rows of allPosts(db, study))
        yield rows.map(({ time, label, stale: _, ...own }) => ({
          ...own,
          time: isoTime(time),
          status: label,
        }));
    },
  },
  authors: {
    file: 'authors.csv',
    columns: {
      author: 'A name in the forum',
      joined: 'When they joined the forum, if a file said',
      participant: 'The participant that they are, only while that person consents to the link',
    },
    async *rows(db, study, now) {
      const { standing } = await linksOf(db, study, now);
      const linked = new Map(standing.map(({ author, participant }) => [author, participant]));
      const query = db
        .selectFrom('forum_members')
        .select(['author', 'joined'])
        .where('study', '=', study)
        .orderBy('author')
        .limit(PAGE);
      for await (const rows of paged(
        (after) => query.where('author', '>', after).execute(),
        ({ author }) => author,
      ))
        yield rows.map(({ author, joined }) => ({
          author,
          joined: joined === null ? null : isoTime(joined),
          participant: linked.get(author) ?? null,
        }));
    },
  },
} satisfies Record<string, CommunityTable>;

export async function hasPosts(db: Db, study: string): Promise<boolean> {
  return Boolean(
    await db.selectFrom('posts').select('id').where('study', '=', study).limit(1).executeTakeFirst(),
  );
}
