import type { z } from 'zod';
import { messageOf, type Place, throwIfAborted, UnlitError } from '../../core/errors.ts';
import { parseJson } from '../../core/json.ts';
import { readLines } from '../formats/text.node.ts';
import { nameOf } from './archive/member.node.ts';
import { filesUnder } from './archive/walk.node.ts';
import { foundAt, unreadable } from './faults.node.ts';

export interface Entry {
  value: unknown;
  place: Place;
}

const LARGEST_DOCUMENT = 400e6;

/** `source` itself or, for a folder, the files anywhere in it whose names fit `names`. */
export async function filesIn(source: string, names: RegExp): Promise<string[]> {
  if (!(await foundAt(source)).isDirectory()) return [source];
  return [...filesUnder(source)]
    .filter((member) => names.test(nameOf(member)))
    .map(({ path }) => path)
    .sort();
}

function parsed(text: string, place: Place): Entry[] {
  try {
    return [parseJson(text)].flat().map((value) => ({ value, place }));
  } catch (error) {
    throw new UnlitError(
      'bad-input',
      `This is not JSON (${messageOf(error)}).`,
      'Check that the export is whole.',
      place,
    );
  }
}

/** The values of a file of JSON Lines, or of one JSON document, in batches. A list counts as its items. */
export async function* jsonEntries(file: string, signal?: AbortSignal): AsyncGenerator<Entry[]> {
  let isByLine: boolean | undefined;
  let document = '';
  try {
    for await (const lines of readLines(file, LARGEST_DOCUMENT)) {
      throwIfAborted(signal);
      if (lines.length === 0) continue;
      isByLine ??= /^\s*[[{].*[\]}]\s*$/s.test(lines[0].text);
      if (isByLine) yield lines.flatMap(({ text, row }) => parsed(text, { file, row }));
      else document += lines.map(({ text }) => text).join('\n');
      if (document.length > LARGEST_DOCUMENT)
        throw new Error('a JSON document may have 400 million characters');
    }
  } catch (error) {
    throw unreadable(file, error);
  }
  if (document) yield parsed(document, { file });
}

/** `what` is the record that was expected, such as "a Reddit post". */
export function parseEntry<Schema extends z.ZodType>(
  schema: Schema,
  { value, place }: Entry,
  what: string,
): z.output<Schema> {
  const { data, error } = schema.safeParse(value);
  if (!error) return data as z.output<Schema>;
  const [{ path, message }] = error.issues;
  const problem = `This is not ${what} (${[path.join('.'), message].filter(Boolean).join(': ')}).`;
  throw new UnlitError('bad-input', problem, 'Check the format that you named.', place);
}
