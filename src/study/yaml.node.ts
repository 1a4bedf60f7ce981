import { readFile, stat } from 'node:fs/promises';
import { messageOf, UnlitError } from '../core/errors.ts';

/** As YAML's specification allows: UTF-8, or UTF-16, which is what `>` writes in Windows PowerShell. */
function decoded(bytes: Buffer, file: string): string {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new UnlitError('bad-input', 'The file is not UTF-8 text.', 'Save it again as UTF-8.', { file });
  }
}

/** `remedy` goes with a failure to read the file. */
export async function readYamlText(file: string, remedy: string): Promise<string> {
  const { LARGEST_YAML, yamlPastLimit } = await import('../core/yaml-limits.ts');
  const fail = (error: unknown): never => {
    throw new UnlitError('bad-input', `The file cannot be read (${messageOf(error)}).`, remedy, { file });
  };
  if ((await stat(file).catch(fail)).size > LARGEST_YAML) throw yamlPastLimit(file);
  return decoded(await readFile(file).catch(fail), file);
}

/** The file's content, unchecked. `remedy` goes with any failure to read or parse it. */
export async function readYaml(file: string, remedy: string, schema?: 'failsafe'): Promise<unknown> {
  const { parse } = await import('yaml');
  const { checkYamlLimits } = await import('../core/yaml-limits.ts');
  const text = await readYamlText(file, remedy);
  checkYamlLimits(text, file);
  try {
    return parse(text, { logLevel: 'error', ...(schema && { schema }) });
  } catch (error) {
    throw new UnlitError('bad-input', `${messageOf(error).split('\n')[0].replace(/:$/, '')}.`, remedy, {
      file,
    });
  }
}
