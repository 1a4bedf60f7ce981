import { readdir, stat } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import { UnlitError } from '../../../core/errors.ts';
import { FORMAT_ADVICE, isTableFile } from '../../table.node.ts';

/** The file, or the tables at any depth of the folder, and how many other files that has. */
export async function filesIn(source: string, out: string): Promise<{ files: string[]; others: number }> {
  const found = await stat(source).catch(() => undefined);
  if (!found)
    throw new UnlitError('bad-input', 'There is no such file or folder.', 'Check the path.', {
      file: source,
    });
  if (!found.isDirectory()) return { files: [source], others: 0 };
  const isWithin = (path: string, folder: string): boolean => resolve(path).startsWith(resolve(folder) + sep);
  const all = (await readdir(source, { recursive: true }))
    .filter((name) => /\.\w+$/.test(name) && !/(^|[/\\])(\.|~\$)/.test(name))
    .map((name) => join(source, name))
    .filter((file) => !(isWithin(out, source) && isWithin(file, out)))
    .sort();
  // Beside other tables, a .txt is taken for someone's notes.
  const tables = all.filter(isTableFile);
  const certain = tables.filter((file) => !/\.txt$/i.test(file));
  const files = certain.length > 0 ? certain : tables;
  if (files.length > 0) return { files, others: all.length - files.length };
  throw new UnlitError('bad-input', 'The folder holds no table.', FORMAT_ADVICE, { file: source });
}
