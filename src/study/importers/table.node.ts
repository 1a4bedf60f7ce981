import { STATUSES } from '../../core/records.ts';
import { readForum } from '../forum.node.ts';
import { plainText } from '../markup.ts';
import { openStudy } from '../study.node.ts';
import type { ImportedPost, Importing } from './forum-import.ts';

/** A study folder's `posts` and `authors`, or a bare table of posts, with any statuses that it has. */
export async function* importTable(
  source: string,
  { joined, timezone, dates, signal, onNote }: Importing,
): AsyncGenerator<ImportedPost[]> {
  const study = await openStudy(source, { timezone, dates, signal, onNote, bare: 'posts' });
  const writings: Pick<ImportedPost, 'title' | 'text' | 'parent'>[] = [];
  const forum = await readForum(study, {
    onNote,
    onText: (title, text, parent) =>
      writings.push({ title: plainText(title), text: plainText(text), parent: parent || null }),
  });
  for (const [who, time] of forum.joined.entries()) if (time) joined.set(forum.authors[who], time);
  yield forum.ids.map((id, row) => ({
    ...writings[row],
    id,
    thread: forum.threads[forum.thread[row]],
    author: forum.authors[forum.author[row]] ?? null,
    time: forum.time[row],
    status: STATUSES[forum.label[row]],
  }));
}
