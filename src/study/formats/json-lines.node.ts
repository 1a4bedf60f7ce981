import { UnlitError } from '../../core/errors.ts';
import { PastLimit, parseJson } from '../../core/json.ts';
import { sqlName, sqlPath, sqlText } from '../database.node.ts';
import type { Source } from './source.ts';
import { isGzipped, readLines } from './text.node.ts';

const MOST_COLUMNS = 5000;

interface Line {
  row: number;
  record: Record<string, unknown>;
}

function parseLine(text: string, file: string, row: number): Line {
  try {
    const record = parseJson(text) as Line['record'];
    if (Object.getPrototypeOf(record) === Object.prototype) return { row, record };
  } catch (error) {
    // Any other is refused below, like a line that is JSON but no object.
    if (error instanceof PastLimit) throw error;
  }
  const remedy = 'Write one whole object on each line, such as {"participant": "p1"}.';
  throw new UnlitError('bad-input', 'This line is not a JSON object.', remedy, { file, row });
}

async function* readRecords(file: string): AsyncGenerator<Line[]> {
  for await (const lines of readLines(file)) yield lines.map(({ text, row }) => parseLine(text, file, row));
}

function cellText(value: unknown): string {
  if (value === null || value === undefined) return '';
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

export async function openJsonLines(file: string): Promise<Source> {
  // Any line may bring a new key.
  const keys = new Set<string>();
  for await (const lines of readRecords(file)) {
    for (const { record } of lines) for (const key in record) keys.add(key);
    if (keys.size > MOST_COLUMNS) throw new Error(`it is past the limit of ${MOST_COLUMNS} different keys`);
  }
  const header = [...keys];
  return {
    header,
    decimal: '.',
    async *rows() {
      for await (const lines of readRecords(file)) {
        yield lines.map(({ row, record }) => ({ row, cells: header.map((key) => cellText(record[key])) }));
      }
    },
    relation: (types) => `(SELECT ${header.map((key, i) => `${sqlName(key)} AS c${i}`)}
      FROM read_json(${sqlPath(file)}, format = 'newline_delimited', hive_partitioning = false,
        compression = '${isGzipped(file) ? 'gzip' : 'uncompressed'}',
        columns = {${header.map((key, i) => `${sqlText(key)}: '${types[i]}'`)}}))`,
  };
}
