import { readFile, stat } from 'node:fs/promises';
import { messageOf, UnlitError } from '../core/errors.ts';

/** The file's content, unchecked. `remedy` goes with any failure to read or parse it. */
export async function readYaml(file: string, remedy: string, schema?: 'failsafe'): Promise<unknown> {
  const { parse } = await import('yaml');
  const { checkYamlLimits, LARGEST_YAML, yamlPastLimit } = await import('../core/yaml-limits.ts');
  return stat(file)
    .then(async ({ size }) => {
      if (size > LARGEST_YAML) throw yamlPastLimit(file);
      const text = await readFile(file, 'utf8');
      checkYamlLimits(text, file);
      return parse(text, schema && { schema });
    })
    .catch((error: unknown) => {
      if (error instanceof UnlitError) throw error;
      throw new UnlitError('bad-input', `${messageOf(error).split('\n')[0].replace(/:$/, '')}.`, remedy, {
        file,
      });
    });
}
