import { existsSync } from 'node:fs';
import { z } from 'zod';
import { quote, UnlitError } from '../core/errors.ts';
import { parseOptions } from '../core/options.ts';
import { checkWritable, writeFolder } from '../core/output.node.ts';
import type { RunHooks } from '../core/progress.ts';
import { anyOf } from '../core/text.ts';
import { listFolder } from '../study/folder.node.ts';
import type { ImportSummary } from '../study/importers/forum-files.ts';
import { IMPORTERS } from '../study/importers/importers.node.ts';
import { splitHooks } from './hooks.ts';

export type ImportFormat = keyof typeof IMPORTERS;
export type ImportOptions = RunHooks & { out: string; subreddit?: string };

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

/** Turns another platform's export, a file or a folder, into tables of the study folder `out`. */
export async function importStudy(
  format: ImportFormat,
  source: string,
  options: ImportOptions,
): Promise<ImportSummary> {
  const name = format.toLowerCase() as ImportFormat;
  if (!Object.hasOwn(IMPORTERS, name))
    throw new UnlitError(
      'usage',
      `${quote(format)} is not a format.`,
      `Use ${anyOf(Object.keys(IMPORTERS))}.`,
    );
  const [hooks, { out, ...settings }] = splitHooks(options);
  const schema = z.strictObject(name === 'reddit' ? { subreddit: z.string().min(1).optional() } : {});
  parseOptions(schema, settings);
  await checkWritable(out);
  await refuseOverwriting(out);
  const { forumFiles } = await import('../study/importers/forum-files.ts');
  const { files, summary } = forumFiles(await IMPORTERS[name](), source, { ...hooks, ...settings });
  await writeFolder(out, files, hooks.signal);
  return summary;
}
