import { readdirSync, realpathSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { throwIfAborted } from '../../../core/errors.ts';
import type { RunHooks } from '../../../core/progress.ts';
import { foundAt, unreadable } from '../faults.node.ts';
import { groupedBy } from '../grouping.ts';
import { gunzipped, type Member, nameOf, onDisk, saveAs } from './member.node.ts';
import { withZip } from './zip.node.ts';

/** What Finder, Explorer and Office leave beside the files. */
const LITTER = /^(\.|~\$|__MACOSX$|Thumbs\.db$|desktop\.ini$)/;
const MOST_LAYERS = 4;

export function isZip(name: string): boolean {
  return /\.zip$/i.test(name);
}

/** Links are followed, but no folder is listed twice. */
export function* filesUnder(folder: string, listed = new Set<string>()): Generator<Member> {
  try {
    if (listed.size === listed.add(realpathSync(folder)).size) return;
    for (const name of readdirSync(folder).filter((own) => !LITTER.test(own))) {
      const path = join(folder, name);
      const found = statSync(path);
      if (found.isDirectory()) yield* filesUnder(path, listed);
      else if (found.isFile()) yield onDisk(path, found.size);
    }
  } catch (error) {
    throw unreadable(folder, error);
  }
}

/**
 * Hands `visit` the files of each folder of an export in turn, through any zips. They can be read
 * only during that call. A zip within a zip is copied to `scratch`, since its index is at its end.
 */
export async function eachFolder(
  source: string,
  scratch: string,
  visit: (files: Member[]) => Promise<void>,
  { signal, onProgress }: RunHooks,
): Promise<void> {
  let done = 0;
  async function walk(members: Member[], layer: number, share: number): Promise<void> {
    members.sort((a, b) => (a.path < b.path ? -1 : 1));
    for (const folder of groupedBy(members, ({ path }) => dirname(path)).values()) {
      throwIfAborted(signal);
      const files = folder.filter((member) => !isZip(nameOf(member)) || member.size === 0);
      await visit(files.map(gunzipped));
      done += (share * files.length) / members.length;
      onProgress?.(done);
      for (const zip of folder.filter((member) => isZip(nameOf(member)) && member.size > 0)) {
        if (layer === MOST_LAYERS)
          throw unreadable(zip.path, `it is past the limit of ${MOST_LAYERS} zips within each other`);
        const file = zip.isPlain ? zip.path : await saveAs(join(scratch, `${layer}.zip`), zip.bytes());
        const isKept = ({ parts }: Member): boolean =>
          !parts.slice(zip.parts.length).some((part) => LITTER.test(part));
        await withZip(zip, file, (within) => walk(within.filter(isKept), layer + 1, share / members.length));
        if (!zip.isPlain) await rm(file);
      }
    }
  }
  const found = await foundAt(source);
  await walk(found.isDirectory() ? [...filesUnder(source)] : [onDisk(source, found.size)], 0, 1);
}
