import { STATUSES, type Status } from '../core/records.ts';

export const NOBODY = -1;
export const UNLABELLED = -1;

/** A community's posts without their text, by column and in the order of the file. */
export interface Forum {
  ids: string[];
  /** A place in `threads`. */
  thread: number[];
  /** A place in `authors`, or `NOBODY`. */
  author: number[];
  time: number[];
  hasParent: boolean[];
  /** A place in `STATUSES` or, for a yes-or-no column, 0 for yes and 1 for no. Else `UNLABELLED`. */
  label: number[];
  threads: string[];
  authors: string[];
  /** For each author, where their tables say. Visits are in order. */
  joined: (number | undefined)[];
  visits: (number[] | undefined)[];
}

export function emptyForum(): Forum {
  return {
    ids: [],
    thread: [],
    author: [],
    time: [],
    hasParent: [],
    label: [],
    threads: [],
    authors: [],
    joined: [],
    visits: [],
  };
}

/** What forums leave in place of a name or a text. */
export function isDeleted(text: string): boolean {
  return /^\[ ?(deleted|removed)( by \w+)? ?\]$/i.test(text);
}

export interface ForumSummary {
  posts: number;
  threads: number;
  authors: number;
  withoutAuthor: number;
  labelled: Record<Status, number>;
}

export function summariseForum({ ids, threads, authors, author, label }: Forum): ForumSummary {
  const labelled = STATUSES.map((status, index) => [status, label.filter((own) => own === index).length]);
  return {
    posts: ids.length,
    threads: threads.length,
    authors: authors.length,
    withoutAuthor: author.filter((who) => who === NOBODY).length,
    labelled: Object.fromEntries(labelled),
  };
}
