import { existsSync } from 'node:fs';
import { z } from 'zod';
import { UnlitError } from '../../core/errors.ts';
import { parseOptions } from '../../core/options.ts';
import { type FilesInTurn, writeFolder } from '../../core/output.node.ts';
import { whole } from '../../core/text.ts';
import { isoTime } from '../../core/time.ts';
import { listFolder } from '../folder.node.ts';
import { withUnzipped } from './archive/unzipped.node.ts';
import { isZip } from './archive/walk.node.ts';
import type { ForumImporter, Importing } from './forum-import.ts';
import type { Importer } from './importer.ts';
import { IMPORTERS } from './importers.node.ts';

export interface ImportSummary {
  posts: number;
  threads: number;
  authors: number;
  /** How many records each remark applies to, such as "skipped, as private". */
  remarks: Record<string, number>;
}

/** The most entries that a Set can hold. */
const MOST_POSTS = 2 ** 24 - 1;

/** The study's tables, made as they are written, and a summary that is complete once they have been. */
function forumFiles(
  importer: ForumImporter,
  source: string,
  options: Omit<Importing, 'tell' | 'joined'>,
): { files: FilesInTurn; summary: ImportSummary } {
  const summary: ImportSummary = { posts: 0, threads: 0, authors: 0, remarks: {} };
  const joined = new Map<string, number>();
  const tell = (what: string): void => {
    summary.remarks[what] = (summary.remarks[what] ?? 0) + 1;
  };
  async function* posts(): AsyncGenerator<string> {
    const [ids, threads, authors] = [0, 1, 2].map(() => new Set<string>());
    for await (const batch of importer(source, { ...options, tell, joined })) {
      if (ids.size + batch.length > MOST_POSTS)
        throw new UnlitError(
          'bad-input',
          'There are more posts than the limit of 16 million.',
          'Import one community, as with --subreddit.',
          { file: source },
        );
      const lines = batch.map(({ revision: _, ...post }) => {
        if (ids.has(post.id)) tell('skipped, as a later copy of a post');
        if (ids.has(post.id)) return '';
        ids.add(post.id);
        threads.add(post.thread);
        if (post.author) authors.add(post.author);
        else tell('kept without an author');
        if (!post.text && !post.title) tell('kept without text');
        return `${JSON.stringify({ ...post, time: isoTime(post.time) })}\n`;
      });
      yield lines.join('');
    }
    Object.assign(summary, { posts: ids.size, threads: threads.size, authors: authors.size });
    if (ids.size > 0) return;
    const why = Object.entries(summary.remarks).map(([what, count]) => ` (${whole(count)} ${what})`);
    throw new UnlitError('bad-input', `No post was found${why.join('')}.`, 'Check the path and the format.', {
      file: source,
    });
  }
  async function* authors(): AsyncGenerator<string> {
    for (const [author, time] of joined) yield `${JSON.stringify({ author, joined: isoTime(time) })}\n`;
  }
  function* files(): FilesInTurn {
    yield ['posts.jsonl', posts()];
    if (joined.size > 0) yield ['authors.jsonl', authors()];
  }
  return { files: files(), summary };
}

/** Someone may have spent days labelling the posts that are there. */
async function refuseOverwriting(out: string): Promise<void> {
  const { posts, authors } = existsSync(out) ? (await listFolder(out)).tables : {};
  const file = posts ?? authors;
  if (file)
    throw new UnlitError(
      'bad-output',
      'This table is in the way.',
      'Give --out a new folder, or move the table away.',
      { file },
    );
}

export function forumImporter(
  format: keyof typeof IMPORTERS,
): Importer<{ subreddit?: string }, ImportSummary> {
  const schema = z.strictObject(format === 'reddit' ? { subreddit: z.string().min(1).optional() } : {});
  return async (source, out, options, hooks) => {
    parseOptions(schema, options);
    await refuseOverwriting(out);
    async function importFrom(path: string): Promise<ImportSummary> {
      const { files, summary } = forumFiles(await IMPORTERS[format](), path, { ...hooks, ...options });
      await writeFolder(out, files, hooks.signal);
      return summary;
    }
    return isZip(source) ? withUnzipped(source, out, importFrom, hooks.signal) : importFrom(source);
  };
}
