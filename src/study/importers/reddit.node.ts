import { z } from 'zod';
import { plainText } from '../markup.ts';
import { type ImportedPost, type Importing, identifier, instant, writing } from './forum-import.ts';
import { type Entry, filesIn, jsonEntries, parseEntry } from './sources.node.ts';

/** Dumps are named like RC_2021-01.zst or stopsmoking_comments, with or without an ending. */
const FILES = /(^R[SC]_[\d-]+|_(comments|submissions)|\.(ndjson|jsonl|json)|\.zst)(\.gz)?$/i;

// Flair is left behind: it is as of the download, so a badge of "124 days" would tell the future.
const record = z
  .object({
    id: identifier,
    author: writing,
    created_utc: instant,
    title: z.string().nullish(),
    selftext: writing,
    body: writing,
    link_id: z.string().nullish(),
    parent_id: identifier.nullish(),
  })
  .refine(({ title, link_id }) => typeof (link_id ?? title) === 'string', 'it has neither title nor link_id');

/** Submissions and comments are numbered apart, so only Reddit's prefixes keep their ids distinct. */
function prefixed(id: string, prefix: string): string {
  return /^t\d_/.test(id) ? id : prefix + id;
}

/** An answer of the search API wraps its records in `data`. */
function unwrapped({ value, place }: Entry): Entry[] {
  const { data = value } = Object(value);
  return [data].flat().map((item) => ({ value: item, place }));
}

function postFrom(entry: Entry): ImportedPost {
  const { id, author, created_utc, title, selftext, body, link_id, parent_id } = parseEntry(
    record,
    entry,
    'a Reddit submission or comment',
  );
  const thread = prefixed(link_id ?? id, 't3_');
  return {
    id: link_id ? prefixed(id, 't1_') : thread,
    thread,
    parent: link_id ? prefixed(parent_id ?? thread, 't1_') : null,
    author: author || null,
    time: created_utc,
    title: plainText(writing.parse(title)),
    text: plainText(link_id ? body : selftext),
  };
}

export async function* importReddit(
  source: string,
  { subreddit, tell, signal }: Importing,
): AsyncGenerator<ImportedPost[]> {
  const wanted = subreddit?.replace(/^\/?r\//, '').toLowerCase();
  for (const file of await filesIn(source, FILES)) {
    for await (const entries of jsonEntries(file, signal)) {
      yield entries.flatMap(unwrapped).flatMap((entry) => {
        const { subreddit: own, kind } = Object(entry.value);
        if (kind === 'more') tell('skipped, as a stub for collapsed comments');
        else if (wanted && (typeof own !== 'string' || own.toLowerCase() !== wanted))
          tell('skipped, as from another subreddit');
        else return postFrom(entry);
        return [];
      });
    }
  }
}
