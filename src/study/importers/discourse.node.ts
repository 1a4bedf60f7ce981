import { basename } from 'node:path';
import { z } from 'zod';
import { counted } from '../../core/text.ts';
import { htmlToText } from '../markup.ts';
import { type ImportedPost, type Importing, identifier, instant, writing } from './forum-import.ts';
import { filesIn, jsonEntries, parseEntry } from './sources.node.ts';

const SMALL_ACTION = 3;
const WHISPER = 4;
const PRIVATE = 'private_message';

const flag = z.boolean().nullish();

const post = z.object({
  id: identifier,
  topic_id: identifier,
  post_number: z.int(),
  reply_to_post_number: z.int().nullish(),
  post_type: z.int().default(1),
  username: writing,
  created_at: instant,
  updated_at: instant.nullish(),
  user_created_at: instant.nullish(),
  version: z.int().default(1),
  cooked: writing,
  raw: z.unknown().optional(),
  hidden: flag,
  cooked_hidden: flag,
  user_deleted: flag,
  deleted_at: z.string().nullish(),
  topic_title: writing,
  topic_archetype: writing,
});
type Post = z.output<typeof post>;

/** A topic or a chunk of one, a page of the latest posts, or the body of a webhook. */
const page = z.object({
  id: identifier.optional(),
  title: writing,
  archetype: writing,
  post_stream: z.object({ posts: z.array(post), stream: z.array(identifier).optional() }).optional(),
  latest_posts: z.array(post).optional(),
  post: post.optional(),
});

function isWithdrawn({ hidden, cooked_hidden, user_deleted, deleted_at }: Post): boolean {
  return Boolean(hidden || cooked_hidden || user_deleted || deleted_at);
}

/** A deletion changes neither the version nor the time of the last edit. */
function isNewer(a: Post, b: Post): boolean {
  return (a.version - b.version || (a.updated_at ?? 0) - (b.updated_at ?? 0) || Number(isWithdrawn(a))) > 0;
}

function textOf(own: Post): string {
  if (isWithdrawn(own)) return '';
  return own.cooked ? htmlToText(own.cooked) : typeof own.raw === 'string' ? own.raw : '';
}

async function gather(source: string, { tell, signal, onNote }: Importing) {
  const posts = new Map<string, Post>();
  const titles = new Map<string, string>();
  const [listed, privateTopics] = [new Set<string>(), new Set<string>()];
  for (const file of await filesIn(source, /\.(json|jsonl|ndjson)(\.gz)?$/i)) {
    let found = 0;
    for await (const entries of jsonEntries(file, signal)) {
      for (const entry of entries) {
        const isBare = 'post_number' in Object(entry.value);
        const own = parseEntry(
          page,
          isBare ? { ...entry, value: { post: entry.value } } : entry,
          'Discourse’s JSON',
        );
        for (const id of own.post_stream?.stream ?? []) listed.add(id);
        for (const each of own.post_stream?.posts ?? own.latest_posts ?? (own.post ? [own.post] : [])) {
          const earlier = posts.get(each.id);
          if (earlier) tell('merged with another copy or version');
          if (!earlier || isNewer(each, earlier)) posts.set(each.id, each);
          if (own.title || each.topic_title) titles.set(each.topic_id, own.title || each.topic_title);
          if ([own.archetype, each.topic_archetype].includes(PRIVATE)) privateTopics.add(each.topic_id);
          found++;
        }
      }
    }
    if (found === 0) onNote?.(`${basename(file)} is not read: it holds no posts.`);
  }
  const absent = [...listed].filter((id) => !posts.has(id)).length;
  if (absent > 0)
    onNote?.(
      `The topics list ${counted(absent, 'more post')}. Discourse sends 20 at a time: save the others with ?page=2 and so on.`,
    );
  return { posts: [...posts.values()], titles, privateTopics };
}

export async function* importDiscourse(source: string, importing: Importing): AsyncGenerator<ImportedPost[]> {
  const { posts, titles, privateTopics } = await gather(source, importing);
  // Topics and posts are numbered apart, and a reply names its parent by number within the topic.
  const address = (topic: string, number: number): string => `topic-${topic}/${number}`;
  const ids = new Map(posts.map(({ id, topic_id, post_number }) => [address(topic_id, post_number), id]));
  for (const own of posts.sort((a, b) => a.created_at - b.created_at)) {
    if (own.post_type === WHISPER || privateTopics.has(own.topic_id)) importing.tell('skipped, as private');
    else if (own.post_type === SMALL_ACTION || own.username === 'system')
      importing.tell('skipped, as a notice of the forum itself');
    else {
      if (own.username && own.user_created_at) importing.joined.set(own.username, own.user_created_at);
      const opens = own.post_number === 1;
      const parent = address(own.topic_id, own.reply_to_post_number ?? 1);
      yield [
        {
          id: own.id,
          thread: `topic-${own.topic_id}`,
          parent: opens ? null : (ids.get(parent) ?? parent),
          author: own.username || null,
          time: own.created_at,
          title: opens && !isWithdrawn(own) ? (titles.get(own.topic_id) ?? '') : '',
          text: textOf(own),
        },
      ];
    }
  }
}
