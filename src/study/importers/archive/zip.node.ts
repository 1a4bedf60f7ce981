import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { crc32, createInflateRaw } from 'node:zlib';
import { type Entry, openPromise, type ZipFile } from 'yauzl';
import { unreadable } from '../faults.node.ts';
import { bytesAt, guarded, type Member, nameOf, UNPACKING } from './member.node.ts';

const [STORED, DEFLATED] = [0, 8];

/** yauzl's own streams move 16 kB at a time, and check no checksum. */
async function* unpack(zip: ZipFile, file: string, entry: Entry): AsyncGenerator<Buffer> {
  if (entry.isEncrypted() || ![STORED, DEFLATED].includes(entry.compressionMethod))
    throw new Error('it has a password, or is packed in an unusual way: unzip it first');
  const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
  const packed = bytesAt(file, fileDataStart, entry.compressedSize);
  const isStored = entry.compressionMethod === STORED;
  let checksum = 0;
  for await (const piece of isStored
    ? packed
    : pipeline(packed, createInflateRaw(UNPACKING), () => undefined)) {
    checksum = crc32(piece, checksum);
    yield piece;
  }
  if (checksum !== entry.crc32) throw new Error('its checksum is wrong');
}

/** Lends `visit` the files of the zip `whole`, whose bytes are in `file`. */
export async function withZip(
  whole: Member,
  file: string,
  visit: (members: Member[]) => Promise<void>,
): Promise<void> {
  const fail = (error: unknown): never => {
    throw unreadable(whole.path, error);
  };
  const around = whole.parts.with(-1, nameOf(whole).replace(/\.zip$/i, ''));
  const zip = await openPromise(file, { autoClose: false }).catch(fail);
  async function list(): Promise<Member[]> {
    const members: Member[] = [];
    for await (const entry of zip.eachEntry()) {
      if (entry.fileName.endsWith('/')) continue;
      const packed = {
        path: join(whole.path, entry.fileName),
        size: entry.compressedSize,
        unpacked: whole.unpacked,
      };
      members.push({
        ...packed,
        parts: [...around, ...entry.fileName.split('/').filter((part) => part !== '.')],
        isPlain: false,
        size: entry.uncompressedSize,
        bytes: guarded(packed, () => unpack(zip, file, entry)),
      });
    }
    return members;
  }
  try {
    await visit(await list().catch(fail));
  } finally {
    zip.close();
  }
}
