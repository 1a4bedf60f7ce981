import { z } from 'zod';
import type { RunHooks } from '../../core/progress.ts';
import type { Status } from '../../core/records.ts';
import { isDeleted } from '../forum.ts';
import type { ReadOptions } from '../options.ts';
import { parseTime } from '../times.ts';

/** What a forum that allows edits says of one copy of a post. */
export interface Revision {
  version: number;
  /** A quick edit changes this and not the version. */
  edited: number;
  /** The author's number, which outlasts their name. */
  account: string | null;
  withdrawn: 'deleted' | 'hidden' | null;
  /** Tells one deletion by staff from another. */
  deletedAt: string | null;
}

/** A row of the `posts` table. */
export interface ImportedPost {
  id: string;
  thread: string;
  parent: string | null;
  author: string | null;
  time: number;
  title: string;
  text: string;
  status?: Status;
  revision?: Revision;
}

export interface Importing extends RunHooks, ReadOptions {
  /** Only posts of this subreddit. */
  subreddit?: string;
  /** Notes that something happened to one more record, for the summary. */
  tell(what: string): void;
  /** When each author joined, where the export says. */
  joined: Map<string, number>;
}

export type ForumImporter = (source: string, importing: Importing) => AsyncIterable<ImportedPost[]>;

export const identifier = z.union([z.string().min(1), z.number()]).transform(String);

/** Empty where it is absent, or was deleted. */
export const writing = z
  .string()
  .nullish()
  .transform((text) => (!text || isDeleted(text) ? '' : text));

export const instant = identifier.transform((text, context) => {
  try {
    const { wall, offset = 0 } = parseTime(text);
    return wall - offset;
  } catch {
    context.addIssue({ code: 'custom', message: 'not a time between 1990 and 2099' });
    return z.NEVER;
  }
});
