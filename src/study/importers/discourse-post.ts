// One reading of a Discourse post for saved files and for webhooks, so that the two agree.
import { z } from 'zod';
import { htmlToText } from '../markup.ts';
import { type ImportedPost, identifier, instant, type Revision, writing } from './forum-import.ts';

export const PRIVATE = 'private_message';
const SMALL_ACTION = 3;
const WHISPER = 4;

const flag = z.boolean().nullish();

export const discoursePost = z.object({
  id: identifier,
  topic_id: identifier,
  post_number: z.int(),
  reply_to_post_number: z.int().nullish(),
  post_type: z.int().default(1),
  username: writing,
  user_id: z.int().nullish(),
  created_at: instant,
  updated_at: instant.nullish(),
  user_created_at: instant.nullish(),
  version: z.int32().default(1),
  cooked: writing,
  raw: z.unknown().optional(),
  hidden: flag,
  cooked_hidden: flag,
  user_deleted: flag,
  deleted_at: z.string().nullish(),
  topic_title: writing,
  topic_archetype: writing,
});
export type DiscoursePost = z.output<typeof discoursePost>;

export function threadOf(topic: string): string {
  return `topic-${topic}`;
}

/** Topics and posts are numbered apart, and a reply names its parent by number within the topic. */
export function addressOf(topic: string, number: number): string {
  return `${threadOf(topic)}/${number}`;
}

export function isWhisper({ post_type }: DiscoursePost): boolean {
  return post_type === WHISPER;
}

/** The forum's own accounts, such as `system` and `discobot`, have ids below zero. */
export function isNotice({ post_type, username, user_id }: DiscoursePost): boolean {
  return post_type === SMALL_ACTION || username === 'system' || (user_id ?? 0) < 0;
}

export function revisionOf(post: DiscoursePost): Revision {
  const { version, updated_at, user_id, hidden, cooked_hidden, user_deleted, deleted_at } = post;
  return {
    version,
    edited: updated_at ?? 0,
    account: user_id ? String(user_id) : null,
    withdrawn: user_deleted || deleted_at ? 'deleted' : hidden || cooked_hidden ? 'hidden' : null,
    deletedAt: deleted_at ?? null,
  };
}

/** `ids` gives the id at an address, where it is known. */
export function importedFrom(
  post: DiscoursePost,
  title: string,
  ids?: ReadonlyMap<string, string>,
): ImportedPost & { revision: Revision } {
  const revision = revisionOf(post);
  const opens = post.post_number === 1;
  const parent = addressOf(post.topic_id, post.reply_to_post_number ?? 1);
  const text = post.cooked ? htmlToText(post.cooked) : typeof post.raw === 'string' ? post.raw : '';
  return {
    id: post.id,
    thread: threadOf(post.topic_id),
    parent: opens ? null : (ids?.get(parent) ?? parent),
    author: post.username || null,
    time: post.created_at,
    title: opens && !revision.withdrawn ? title : '',
    text: revision.withdrawn ? '' : text,
    revision,
  };
}
