import { z } from 'zod';
import { quote, UnlitError } from '../../core/errors.ts';
import { columnName } from '../../study/cells.ts';
import { readYaml } from '../../study/yaml.node.ts';
import { type Lexicon, SMOKING_LEXICON } from './text/lexicon.ts';

const REMEDY = 'Start from what `unlit lexicon` prints.';

const phrase = z.union([z.string(), z.number()]).transform(String);
/** A list, phrases with commas between them, or nothing. */
const phrases = z.union([
  z.array(phrase),
  phrase.transform((text) => text.split(',')),
  z.null().transform(() => []),
]);

/** The smoking lexicon, with the lists that `file` gives in place of its own. */
export async function readLexicon(file: string | undefined): Promise<Lexicon> {
  if (!file) return SMOKING_LEXICON;
  const fail = (problem: string): never => {
    throw new UnlitError('bad-input', problem, REMEDY, { file });
  };
  const content = await readYaml(file, REMEDY);
  const { data, error } = z.record(z.string(), phrases).safeParse(content);
  if (error) return fail(`${error.issues[0].path[0]?.toString() ?? 'The file'} is not a list of phrases.`);
  const lists = Object.entries(data).map(([key, list]) => {
    if (!Object.hasOwn(SMOKING_LEXICON, columnName(key))) fail(`${quote(key)} is not a part of a lexicon.`);
    return [columnName(key), list.map((text) => text.trim().toLowerCase()).filter(Boolean)];
  });
  return { ...SMOKING_LEXICON, ...Object.fromEntries(lists) };
}
