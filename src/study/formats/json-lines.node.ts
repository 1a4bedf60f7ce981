import { UnlitError } from '../../core/errors.ts';
import { PastLimit, parseJson } from '../../core/json.ts';
import { sqlName, sqlPath, sqlText } from '../database.node.ts';
import type { Source } from './source.ts';
import { isGzipped, readLines } from './text.node.ts';

const MOST_COLUMNS = 5000;
const MOST_SOUGHT = 50;

function parseLine(text: string, file: string, row: number): Record<string, unknown> {
  try {
    const record = parseJson(text) as Record<string, unknown>;
    if (Object.getPrototypeOf(record) === Object.prototype) return record;
  } catch (error) {
    // Any other is refused below, like a line that is JSON but no object.
    if (error instanceof PastLimit) throw error;
  }
  const remedy = 'Write one whole object on each line, such as {"participant": "p1"}.';
  throw new UnlitError('bad-input', 'This line is not a JSON object.', remedy, { file, row });
}

function cellText(value: unknown): string {
  if (value === null || value === undefined) return '';
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** Finds the end of any key, at any depth, that is not among these. */
function otherKey(keys: Set<string>): RegExp {
  const plain = [...keys].filter((key) => /^[\w -]+$/.test(key)).slice(0, MOST_SOUGHT);
  return new RegExp(`"\\s*:(?<!"(?:${plain.join('|')})"\\s*:)`);
}

/** Any line may bring a new key, but only a line that seems to is parsed for it. */
async function keysIn(file: string): Promise<string[]> {
  const keys = new Set<string>();
  let other = otherKey(keys);
  for await (const lines of readLines(file))
    for (const { text, row } of lines) {
      const before = keys.size;
      if (before > 0 && text[0] === '{' && !other.test(text)) continue;
      for (const key in parseLine(text, file, row)) keys.add(key);
      if (keys.size > MOST_COLUMNS) throw new Error(`it is past the limit of ${MOST_COLUMNS} different keys`);
      if (keys.size > before && before < MOST_SOUGHT) other = otherKey(keys);
    }
  return [...keys];
}

export async function open(file: string): Promise<Source> {
  const header = await keysIn(file);
  return {
    header,
    decimal: '.',
    hasNulls: true,
    async *rows() {
      for await (const lines of readLines(file))
        yield lines.map(({ text, row }) => {
          const record = parseLine(text, file, row);
          return { row, cells: header.map((key) => cellText(record[key])) };
        });
    },
    relation: (types) => `(SELECT ${header.map((key, i) => `${sqlName(key)} AS c${i}`)}
      FROM read_json(${sqlPath(file)}, format = 'newline_delimited', hive_partitioning = false,
        compression = '${isGzipped(file) ? 'gzip' : 'uncompressed'}',
        columns = {${header.map((key, i) => `${sqlText(key)}: '${types[i]}'`)}}))`,
  };
}
