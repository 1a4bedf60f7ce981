import { mkdir } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { UnlitError } from '../../../core/errors.ts';
import { withScratch } from '../../../core/output.node.ts';
import { nameOf, saveAs } from './member.node.ts';
import { eachFolder } from './walk.node.ts';

/** For a reader that needs files on disk: lends `work` the zip as a folder near `out`. An error names the zip. */
export function withUnzipped<T>(
  zip: string,
  out: string,
  work: (folder: string) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  return withScratch(out, async (scratch) => {
    const folder = join(scratch, 'unzipped');
    await mkdir(folder);
    await eachFolder(
      zip,
      scratch,
      async (members) => {
        for (const member of members) {
          const parent = join(folder, relative(zip, dirname(member.path)));
          await mkdir(parent, { recursive: true });
          await saveAs(join(parent, nameOf(member)), member.bytes());
        }
      },
      { signal },
    );
    return work(folder).catch((error: unknown) => {
      if (!(error instanceof UnlitError) || !error.place?.file.startsWith(folder)) throw error;
      throw error.at({ ...error.place, file: join(zip, relative(folder, error.place.file)) });
    });
  });
}
