import { basename } from 'node:path';
import { z } from 'zod';
import { counted } from '../../core/text.ts';
import {
  addressOf,
  type DiscoursePost,
  importedFrom,
  isNotice,
  isWhisper,
  PRIVATE,
  discoursePost as post,
  revisionOf,
} from './discourse-post.ts';
import { type ImportedPost, type Importing, identifier, writing } from './forum-import.ts';
import { filesIn, jsonEntries, parseEntry } from './sources.node.ts';

/** A topic or a chunk of one, a page of the latest posts, or the body of a webhook. */
const page = z.object({
  id: identifier.optional(),
  title: writing,
  archetype: writing,
  post_stream: z.object({ posts: z.array(post), stream: z.array(identifier).optional() }).optional(),
  latest_posts: z.array(post).optional(),
  post: post.optional(),
});

/** A deletion changes neither the version nor the time of the last edit. */
function isNewer(...posts: [DiscoursePost, DiscoursePost]): boolean {
  const [a, b] = posts.map(revisionOf);
  return (a.version - b.version || a.edited - b.edited || Number(a.withdrawn !== null)) > 0;
}

async function gather(source: string, { tell, signal, onNote }: Importing) {
  const posts = new Map<string, DiscoursePost>();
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
  const ids = new Map(posts.map(({ id, topic_id, post_number }) => [addressOf(topic_id, post_number), id]));
  for (const own of posts.sort((a, b) => a.created_at - b.created_at)) {
    if (isWhisper(own) || privateTopics.has(own.topic_id)) importing.tell('skipped, as private');
    else if (isNotice(own)) importing.tell('skipped, as a notice of the forum itself');
    else {
      if (own.username && own.user_created_at) importing.joined.set(own.username, own.user_created_at);
      yield [importedFrom(own, titles.get(own.topic_id) ?? '', ids)];
    }
  }
}
