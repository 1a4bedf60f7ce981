import { Lexer } from 'yaml';
import { UnlitError } from './errors.ts';
import { whole } from './text.ts';

export const LARGEST_YAML = 2e6;

const LIMITS = { 'words and marks': 150_000, keys: 5000, aliases: 200, 'levels of nesting': 100 };
const MOST = Object.values(LIMITS);
const BLANK = /^[ \r\n]/;

export function yamlPastLimit(file: string, limit = `${LARGEST_YAML / 1e6} MB`): UnlitError {
  return new UnlitError(
    'bad-input',
    `It is past the limit of ${limit}.`,
    'Check that it is the right file.',
    {
      file,
    },
  );
}

/** Before parsing, whose time grows with the square of the keys and aliases, and whose stack with the nesting. */
export function checkYamlLimits(text: string, file: string): void {
  if (text.length > LARGEST_YAML) throw yamlPastLimit(file);
  const brackets: string[] = [];
  let [tokens, keys, aliases, dashes] = [0, 0, 0, 0];
  for (const token of new Lexer().lex(text)) {
    if (token === '[' || token === '{') brackets.push(token);
    else if (token === ']' || token === '}') brackets.pop();
    else if (token === ':' || token === '?' || (token === ',' && brackets.at(-1) === '{')) keys++;
    else if (token[0] === '*') aliases++;
    if (token === '-' || token === '?') dashes++;
    else if (token.endsWith('\n') || !BLANK.test(token)) dashes = 0;
    const counts = [++tokens, keys, aliases, brackets.length + dashes];
    const index = counts.findIndex((count, index) => count > MOST[index]);
    if (index >= 0) throw yamlPastLimit(file, `${whole(MOST[index])} ${Object.keys(LIMITS)[index]}`);
  }
}
