import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { plainText } from '../markup.ts';
import { type ImportedPost, type Importing, identifier, instant, writing } from './forum-import.ts';
import { filesIn, jsonEntries, parseEntry } from './sources.node.ts';

const reference = identifier.nullish();

// Each key has an older spelling.
const utterance = z
  .object({
    id: identifier,
    text: writing,
    speaker: reference,
    user: reference,
    conversation_id: reference,
    root: reference,
    reply_to: reference,
    'reply-to': reference,
    timestamp: instant.nullish(),
  })
  .refine(({ conversation_id, root }) => conversation_id ?? root, 'it has neither conversation_id nor root');

const titled = z.object({ title: writing });
const conversations = z.record(z.string(), titled.extend({ meta: titled.optional() }));

async function titlesBeside(file: string, signal?: AbortSignal): Promise<Map<string, string>> {
  const path = join(dirname(file), 'conversations.json');
  const titles = new Map<string, string>();
  if (!existsSync(path)) return titles;
  for await (const entries of jsonEntries(path, signal)) {
    for (const entry of entries) {
      for (const [id, { title, meta }] of Object.entries(
        parseEntry(conversations, entry, 'a ConvoKit list of conversations'),
      ))
        titles.set(id, meta?.title || title);
    }
  }
  return titles;
}

export async function* importConvoKit(
  source: string,
  { tell, signal, onNote }: Importing,
): AsyncGenerator<ImportedPost[]> {
  for (const file of await filesIn(source, /^utterances.*\.jsonl?(\.gz)?$/i)) {
    const titles = await titlesBeside(file, signal);
    if (titles.size === 0)
      onNote?.(`There is no conversations.json beside ${basename(file)}, so its posts have no titles.`);
    const latest = new Map<string, number>();
    const untimed: ImportedPost[] = [];
    for await (const entries of jsonEntries(file, signal)) {
      yield entries.flatMap((entry) => {
        const own = parseEntry(utterance, entry, 'a ConvoKit utterance');
        const thread = String(own.conversation_id ?? own.root);
        const post = {
          id: own.id,
          thread,
          parent: own.reply_to ?? own['reply-to'] ?? null,
          author: writing.parse(own.speaker ?? own.user) || null,
          time: own.timestamp ?? Number.NaN,
          title: plainText((own.id === thread && titles.get(thread)) || ''),
          text: plainText(own.text),
        };
        if (Number.isNaN(post.time)) untimed.push(post);
        else latest.set(thread, Math.max(post.time, latest.get(thread) ?? 0));
        return Number.isNaN(post.time) ? [] : post;
      });
    }
    // Put last, an untimed post never passes for context that an earlier one could have had.
    yield untimed.flatMap((post) => {
      const time = latest.get(post.thread);
      tell(
        time
          ? 'given the latest time of its thread, having none'
          : 'skipped, as nothing in its thread has a time',
      );
      return time ? { ...post, time } : [];
    });
  }
}
