import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { messageOf, throwIfAborted, UnlitError } from '../../core/errors.ts';
import type { RunHooks } from '../../core/progress.ts';
import { DATABASE_FORMAT } from '../migrate.ts';
import type { Tombstone } from '../tombstones.node.ts';
import { BACKUP_FORMAT, type Contents, type Header, header, marker, type Seal } from './format.ts';
import { decrypterFor, readKeyFile, webStream } from './keys.node.ts';
import { Sealer } from './seals.node.ts';

export interface Source extends RunHooks {
  file: string;
  secrets: readonly string[];
}

/** A seal comes once what it closes has matched it. Nothing is certain before the ending. */
export type Part =
  | { header: Header }
  | { table: string; columns: string[] }
  | { lines: string[] }
  | { file: string }
  | { bytes: Uint8Array }
  | { seal: Seal }
  | { contents: Contents; tombstones: Tombstone[] };

const AGE = 'age-encryption.org/';
const GZIP = '\x1f\x8b';
const LONGEST_LINE = 64e6;
/** The library would search a file of any size for the end of its header. */
const AGE_HEADER = 65_536;

export async function sourceOf(file: string, key: string | undefined, hooks: RunHooks): Promise<Source> {
  return { ...hooks, file, secrets: key ? await readKeyFile(key) : [] };
}

function refusal(file: string, problem: string, remedy: string): UnlitError {
  return new UnlitError('bad-input', problem, remedy, { file });
}

function notBackup(file: string): UnlitError {
  return refusal(file, 'This is not a backup.', 'Give a file that `unlit backup` wrote.');
}

async function* packedBytes({ file, secrets, onProgress }: Source): AsyncGenerator<Uint8Array> {
  const handle = await open(file).catch((error: unknown) => {
    throw refusal(file, `The backup cannot be opened (${messageOf(error)}).`, 'Check the path.');
  });
  try {
    const found = await handle.stat();
    if (!found.isFile()) throw notBackup(file);
    const start = (await handle.read(Buffer.alloc(AGE_HEADER), 0, AGE_HEADER, 0)).buffer.toString('latin1');
    const stream = handle.createReadStream({ start: 0, autoClose: false });
    const raw = async function* (): AsyncGenerator<Uint8Array> {
      for await (const bytes of stream) {
        onProgress?.(stream.bytesRead / found.size);
        yield bytes;
      }
    };
    if (start.startsWith(GZIP)) return yield* raw();
    if (!start.startsWith(AGE)) throw notBackup(file);
    if (!start.includes('\n---')) throw new Error('its header has no end');
    if (secrets.length === 0)
      throw refusal(file, 'This backup is encrypted.', 'Give --key the file that `unlit backup-key` wrote.');
    yield* await decrypterFor(secrets)
      .decrypt(webStream(raw()))
      .catch((error: unknown) => {
        if (!messageOf(error).startsWith('no identity matched')) throw error;
        throw refusal(
          file,
          'This key does not open this backup.',
          'Try the key that was in use at its time.',
        );
      });
  } finally {
    await handle.close();
  }
}

async function* linesIn(source: Source): AsyncGenerator<string[]> {
  // Its failure is met below, in reading.
  const text = pipeline(packedBytes(source), createGunzip({ chunkSize: 262_144 }), () => undefined);
  let rest = '';
  for await (const piece of text.setEncoding('utf8')) {
    throwIfAborted(source.signal);
    const lines: string[] = piece.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() as string;
    if (rest.length > LONGEST_LINE) throw new Error('a line is too long');
    yield lines;
  }
  if (rest) throw new Error('its last line has no end');
}

function headerIn(line: string, file: string): Header {
  if (!line.startsWith('{"unlit_backup":')) throw notBackup(file);
  const given = JSON.parse(line);
  for (const [what, format, newest] of [
    ['backup', given.unlit_backup, BACKUP_FORMAT],
    ['backup’s database', given.database, DATABASE_FORMAT],
  ])
    if (format > newest)
      throw refusal(
        file,
        `The ${what} has format ${format}, and this Unlit reads up to ${newest}.`,
        'Upgrade Unlit.',
      );
  return header.parse(given);
}

async function* checkedParts(source: Source): AsyncGenerator<Part> {
  const [outline, rows] = [new Sealer(), new Map<string, number>()];
  let [first, ending]: [Header?, Part?] = [];
  let section: { table?: string; sealer: Sealer } | undefined;
  let files = 0;
  for await (const lines of linesIn(source))
    for (let index = 0; index < lines.length; index++) {
      const line = lines[index];
      if (ending) throw new Error('it goes on after its ending');
      if (section?.table && line[0] === '[') {
        const start = index;
        while (lines[index + 1]?.[0] === '[') index++;
        const run = lines.slice(start, index + 1);
        section.sealer.addLines(run);
        yield { lines: run };
        continue;
      }
      if (section && !section.table && line[0] === '"') {
        const bytes = Buffer.from(line.slice(1, -1), 'base64');
        section.sealer.addBytes(bytes);
        yield { bytes };
        continue;
      }
      const before = outline.seal().sha256;
      outline.addLines([line]);
      if (!first) {
        first = headerIn(line, source.file);
        yield { header: first };
        continue;
      }
      const own = marker.parse(JSON.parse(line));
      if ('count' in own) {
        if (!section?.sealer.matches(own)) throw new Error('a count or a checksum is wrong');
        if (section.table) rows.set(section.table, own.count);
        else files++;
        section = undefined;
        yield { seal: own };
      } else if (section) throw new Error('a checksum is missing');
      else if ('end' in own) {
        if (own.end !== before) throw new Error('a table or a file is missing');
        const { created, release, database: databaseFormat } = first;
        const contents = { created, release, databaseFormat, rows: Object.fromEntries(rows), files };
        ending = { contents, tombstones: own.tombstones };
      } else {
        section = { table: 'table' in own ? own.table : undefined, sealer: new Sealer() };
        yield own;
      }
    }
  if (!ending) throw new Error('it has no ending');
  yield ending;
}

export async function* partsIn(source: Source): AsyncGenerator<Part> {
  try {
    yield* checkedParts(source);
  } catch (error) {
    if (error instanceof UnlitError) throw error;
    // A parser's message would quote the data.
    const cause = /^(Syntax|Zod)Error$/.test(Object(error).name) ? 'a line cannot be read' : messageOf(error);
    throw refusal(
      source.file,
      `The backup is damaged or cut off (${cause}).`,
      'Use another copy, or an earlier backup.',
    );
  }
}

export interface Checked {
  header: Header;
  contents: Contents;
  tombstones: Tombstone[];
}

/** Reads all of it, and changes nothing. */
export async function checkBackup(source: Source): Promise<Checked> {
  const checked = {};
  for await (const part of partsIn(source))
    if ('header' in part || 'contents' in part) Object.assign(checked, part);
  return checked as Checked;
}
