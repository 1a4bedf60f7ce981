import { STATUSES } from '../../core/records.ts';
import type { Community } from '../../signals/posts/community.ts';
import { type Reading, Tokeniser } from '../../signals/posts/load.node.ts';
import { numbering } from '../../study/forum.node.ts';
import { emptyForum, NOBODY, UNLABELLED } from '../../study/forum.ts';
import type { Db, Tables } from '../tables.ts';
import { inBatches } from './communities.ts';
import { allPosts, readablePosts, type Wording } from './texts.node.ts';

type Post = Pick<Tables['posts'], 'id' | 'thread' | 'parent' | 'author' | 'time' | 'label'> &
  Partial<Wording>;

/** Builds from stored posts what the posts signal otherwise reads from a study folder. */
export class CommunityBuilder {
  readonly #forum = emptyForum();
  readonly #threads = numbering(this.#forum.threads);
  readonly #authors = numbering(this.#forum.authors);
  readonly #tokeniser = new Tokeniser();

  /** Returns the post's row. */
  add({ id, thread, parent, author, time, label, title = '', text = '' }: Post): number {
    const forum = this.#forum;
    this.#tokeniser.add(title, text);
    forum.thread.push(this.#threads.of(thread));
    forum.author.push(author === null ? NOBODY : this.#authors.of(author));
    forum.time.push(time);
    forum.hasParent.push(parent !== null && parent !== id);
    forum.label.push(label ? STATUSES.indexOf(label) : UNLABELLED);
    return forum.ids.push(id) - 1;
  }

  finish(reading: Reading, joined = new Map<string, number | null>()): Community {
    this.#forum.joined = this.#forum.authors.map((author) => joined.get(author) ?? undefined);
    return this.#tokeniser.community(this.#forum, reading);
  }
}

/**
 * Some threads or all, as a model sees them. The `stale` counts are those of the first rows; any others are
 * the same authors' posts elsewhere, without text, which the model only counts.
 */
export async function readThreads(
  db: Db,
  study: string,
  threads: readonly string[] | 'all',
  reading: Reading,
): Promise<{ community: Community; stale: number[] }> {
  const builder = new CommunityBuilder();
  const stale: number[] = [];
  const authors = new Set<string>();
  const add = (post: Post & { stale: number }): void => {
    stale[builder.add(post)] = post.stale;
    if (post.author !== null) authors.add(post.author);
  };
  if (threads === 'all') for await (const posts of allPosts(db, study)) posts.forEach(add);
  else
    for (const batch of inBatches(threads))
      (await readablePosts(db, study).where('thread', 'in', batch).execute()).forEach(add);

  const joined = new Map<string, number | null>();
  const read = new Set(threads === 'all' ? [] : threads);
  for (const batch of inBatches([...authors])) {
    const members = db.selectFrom('forum_members').where('study', '=', study).where('author', 'in', batch);
    for (const own of await members.select(['author', 'joined']).execute())
      joined.set(own.author, own.joined);
    if (threads === 'all') continue;
    const history = db.selectFrom('posts').where('study', '=', study).where('author', 'in', batch);
    for (const post of await history.select(['id', 'thread', 'parent', 'author', 'time', 'label']).execute())
      if (!read.has(post.thread)) builder.add(post);
  }
  return { community: builder.finish(reading, joined), stale };
}
