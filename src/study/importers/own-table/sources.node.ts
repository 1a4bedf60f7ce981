import { resolve, sep } from 'node:path';
import { UnlitError } from '../../../core/errors.ts';
import { FORMAT_ADVICE, isTableFile } from '../../table.node.ts';
import { filesUnder, isZip } from '../archive/walk.node.ts';
import { foundAt } from '../faults.node.ts';

/** The file, or the tables at any depth of the folder, and how many other files that has. */
export async function filesIn(source: string, out: string): Promise<{ files: string[]; others: number }> {
  const isFolder = (await foundAt(source)).isDirectory();
  if (!isFolder && isZip(source))
    throw new UnlitError('bad-input', 'This is a zip.', 'Unzip it, and give its folder.', { file: source });
  if (!isFolder) return { files: [source], others: 0 };
  const isWithin = (path: string, folder: string): boolean => resolve(path).startsWith(resolve(folder) + sep);
  const all = [...filesUnder(source)]
    .map(({ path }) => path)
    .filter((file) => !(isWithin(out, source) && isWithin(file, out)))
    .sort();
  // Beside other tables, a .txt is taken for someone's notes.
  const tables = all.filter(isTableFile);
  const certain = tables.filter((file) => !/\.txt$/i.test(file));
  const files = certain.length > 0 ? certain : tables;
  if (files.length > 0) return { files, others: all.length - files.length };
  throw new UnlitError('bad-input', 'The folder holds no table.', FORMAT_ADVICE, { file: source });
}
