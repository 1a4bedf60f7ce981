import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { z } from 'zod';
import { quote, UnlitError } from '../../core/errors.ts';
import { whole } from '../../core/text.ts';
import { readText } from '../../study/formats/text.node.ts';
import type { ImportedPost } from '../../study/importers/forum-import.ts';
import { IMPORTERS } from '../../study/importers/importers.node.ts';
import type { Db } from '../tables.ts';
import { inBatches, inTurn } from './communities.ts';
import { IMPORT_LIMITS, type ImportReport, type importSettings } from './imports.ts';
import { setMember } from './members.ts';
import { LONGEST_TEXT, type Outcome, receive } from './receiving.node.ts';

export interface Gathered {
  posts: ImportedPost[];
  joined: Map<string, number>;
  remarks: Record<string, number>;
  notes: string[];
}

const MOST_NOTES = 20;
const POSTS_PER_COMMIT = 500;
const REMARKS: Partial<Record<Outcome, string>> = {
  removed: 'removed, as deleted, hidden or empty in the file',
  'kept out': 'left out, as deleted, hidden or empty',
  clashes: 'left out, as a post of another author and time has the same id',
};

function tooMuch(what: string): UnlitError {
  return new UnlitError('bad-input', `This is past the limit of ${what}.`, 'Import it in parts.');
}

/** The one file in an upload's folder, or else the folder. */
export async function sourceIn(folder: string): Promise<string> {
  const files = (await readdir(folder)).map((name) => join(folder, name));
  let size = 0;
  for (const file of files.filter((name) => /\.(gz|zst)$/i.test(name)))
    for await (const piece of readText(file)) {
      size += piece.length;
      if (size > IMPORT_LIMITS.unpacked) throw tooMuch(`${IMPORT_LIMITS.unpacked / 1e6} MB unpacked`);
    }
  return files.length === 1 ? files[0] : folder;
}

function checkNames({ id, thread, parent, author }: ImportedPost): void {
  const odd = [id, thread, parent, author].find((name) => name && !/^[^\0\p{Cs}]{1,200}$/u.test(name));
  if (odd)
    throw new UnlitError(
      'bad-input',
      `${quote(odd)} cannot be an id or a name.`,
      'Give at most 200 characters of text, and check that the columns are in their places.',
    );
}

/** Reads everything first, so that a fault anywhere in the files changes nothing. */
export async function gatherPosts(
  source: string,
  { format, ...reading }: z.output<typeof importSettings>,
): Promise<Gathered> {
  const importer =
    format === 'table'
      ? (await import('../../study/importers/table.node.ts')).importTable
      : await IMPORTERS[format]();
  const { joined, remarks, notes }: Omit<Gathered, 'posts'> = { joined: new Map(), remarks: {}, notes: [] };
  const tell = (what: string): void => {
    remarks[what] = (remarks[what] ?? 0) + 1;
  };
  const onNote = (note: string): void => void (notes.length < MOST_NOTES && notes.push(note));
  const posts = new Map<string, ImportedPost>();
  for await (const batch of importer(source, { ...reading, tell, joined, onNote })) {
    if (posts.size + batch.length > IMPORT_LIMITS.posts) throw tooMuch(`${whole(IMPORT_LIMITS.posts)} posts`);
    for (const post of batch) {
      checkNames(post);
      if (post.text.length > LONGEST_TEXT) tell(`cut to ${whole(LONGEST_TEXT)} characters`);
      if (posts.has(post.id)) tell('skipped, as a later copy of a post');
      else posts.set(post.id, post);
    }
  }
  const all = [...posts.values()];
  // A file whose texts are all missing would otherwise empty the posts that are here.
  if (!all.some(({ text, revision }) => text || revision))
    throw new UnlitError(
      'bad-input',
      'No public post with any text was found.',
      'Check the files and the format.',
    );
  return { posts: all, joined, remarks, notes };
}

/** Taking the same posts again changes nothing, so an import that was cut off can simply be repeated. */
export async function takePosts(db: Db, study: string, gathered: Gathered): Promise<ImportReport> {
  const { posts, joined, remarks, notes } = gathered;
  const report = { added: 0, updated: 0, unchanged: 0, remarks: { ...remarks }, notes };
  for (const batch of inBatches(posts, POSTS_PER_COMMIT))
    for (const outcome of await inTurn(db, (transaction) => receive(transaction, study, batch))) {
      const remark = REMARKS[outcome];
      if (remark) report.remarks[remark] = (report.remarks[remark] ?? 0) + 1;
      else report[outcome as 'added' | 'updated' | 'unchanged']++;
    }
  for (const batch of inBatches([...joined]))
    await inTurn(db, async (transaction) => {
      for (const [author, time] of batch) await setMember(transaction, study, author, { joined: time });
    });
  return report;
}
