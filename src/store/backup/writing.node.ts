import { createWriteStream } from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import type { Encrypter } from 'age-encryption';
import type { RunHooks } from '../../core/progress.ts';
import { counted } from '../../core/text.ts';
import { VERSION } from '../../core/version.node.ts';
import { formatOf } from '../migrate.ts';
import type { Store } from '../store.node.ts';
import type { Tombstone } from '../tombstones.node.ts';
import { keysWanted } from './files.node.ts';
import { BACKUP_FORMAT, type Header, type Marker } from './format.ts';
import { webStream } from './keys.node.ts';
import { linesOf, tablesIn } from './rows.node.ts';
import { Sealer } from './seals.node.ts';

export interface Plan extends Pick<Header, 'id' | 'created'>, RunHooks {
  encrypter?: Encrypter;
  /** Asked last, so that someone who is erased meanwhile is not restored. */
  tombstones(): Promise<Tombstone[]>;
}

async function* textOf(snapshot: Store, { id, created, tombstones, onNote }: Plan): AsyncGenerator<string> {
  const outline = new Sealer();
  const line = (value: Header | Marker): string => outline.addLines([JSON.stringify(value)]);
  const database = await formatOf(snapshot.db);
  yield line({ unlit_backup: BACKUP_FORMAT, id, created, release: VERSION, database });
  for (const table of await tablesIn(snapshot.db)) {
    const sealer = new Sealer();
    yield line({ table: table.name, columns: table.columns.map(({ name }) => name) });
    for await (const lines of linesOf(snapshot.db, table)) yield sealer.addLines(lines);
    yield line(sealer.seal());
  }
  let missing = 0;
  for await (const file of keysWanted(snapshot)) {
    const [stream, sealer] = [await snapshot.blobs.get(file), new Sealer()];
    if (!stream) {
      missing++;
      continue;
    }
    yield line({ file });
    for await (const bytes of stream) {
      sealer.addBytes(bytes);
      yield `"${Buffer.from(bytes).toString('base64')}"\n`;
    }
    yield line(sealer.seal());
  }
  // One lost photo must not put a stop to all backups.
  if (missing > 0)
    onNote?.(`Left out ${counted(missing, 'photo')} that the store has lost, or has only just erased.`);
  yield line({ end: outline.seal().sha256, tombstones: await tombstones() });
}

export async function writeBackup(snapshot: Store, file: string, plan: Plan): Promise<void> {
  const { encrypter, signal } = plan;
  await pipeline(
    Readable.from(textOf(snapshot, plan), { objectMode: false }),
    createGzip({ level: 3, chunkSize: 65_536 }),
    async function* (packed: AsyncIterable<Uint8Array>) {
      yield* encrypter ? await encrypter.encrypt(webStream(packed)) : packed;
    },
    createWriteStream(file, { flags: 'wx', mode: 0o600, flush: true }),
    { signal },
  );
}
