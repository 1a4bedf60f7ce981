import { readFile } from 'node:fs/promises';
import { messageOf, UnlitError } from '../core/errors.ts';

/** The file's content, unchecked. `remedy` goes with any failure to read or parse it. */
export async function readYaml(file: string, remedy: string): Promise<unknown> {
  const { parse } = await import('yaml');
  return readFile(file, 'utf8')
    .then((text) => parse(text))
    .catch((error: unknown) => {
      throw new UnlitError('bad-input', `${messageOf(error).split('\n')[0].replace(/:$/, '')}.`, remedy, {
        file,
      });
    });
}
