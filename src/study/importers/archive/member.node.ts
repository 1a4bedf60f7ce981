import { closeSync, createWriteStream, openSync, readSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { pipeline, type Readable } from 'node:stream';
import { pipeline as pipe } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';
import { checkPacking } from '../../formats/packing.ts';
import { LONGEST_ROW } from '../../formats/text.node.ts';
import { NEWLINE } from '../../sensors/cell-bytes.ts';
import { unreadable } from '../faults.node.ts';

/** One file of an export, wherever it lies. */
export interface Member {
  /** As a message names it, such as export.zip/gyro/1.csv.gz. */
  path: string;
  /** The folders around it from the root down, a zip counting as one, and then its name. */
  parts: string[];
  /** Whether `path` is a file on disk that holds just these bytes. */
  isPlain: boolean;
  /** Before it is gunzipped. */
  size: number;
  /** Is told of all that is unpacked from it, so that layers of packing count together. */
  unpacked(bytes: number): void;
  bytes(): AsyncIterable<Buffer>;
}

const PIECE_BYTES = 2 ** 18;
/** With room to run ahead, zlib works on another core while a piece is being parsed. */
export const UNPACKING = { chunkSize: PIECE_BYTES, readableHighWaterMark: 4 * PIECE_BYTES };

export function nameOf({ parts }: Member): string {
  return parts[parts.length - 1];
}

/** The bytes of `path` from `start`, of which there are `size`. A stream would spend longer waiting than reading. */
export async function* bytesAt(path: string, start: number, size: number): AsyncGenerator<Buffer> {
  const file = openSync(path, 'r');
  try {
    for (let at = 0; at < size; at += PIECE_BYTES) {
      const piece = Buffer.allocUnsafe(Math.min(PIECE_BYTES, size - at));
      if (readSync(file, piece, { position: start + at }) < piece.length) throw new Error('it ends early');
      yield piece;
      // Lets Ctrl-C in.
      await setImmediate();
    }
  } finally {
    closeSync(file);
  }
}

export function onDisk(path: string, size: number): Member {
  let total = 0;
  return {
    path,
    parts: resolve(path).split(sep),
    isPlain: true,
    size,
    unpacked(bytes) {
      total += bytes;
      checkPacking(size, total);
    },
    async *bytes() {
      try {
        yield* bytesAt(path, 0, size);
      } catch (error) {
        throw unreadable(path, error);
      }
    },
  };
}

/** Refuses a bomb as soon as it shows. Bytes that are read a second time count once. */
export function guarded(
  { path, size: packed, unpacked }: Pick<Member, 'path' | 'size' | 'unpacked'>,
  unpack: () => AsyncIterable<Buffer>,
): Member['bytes'] {
  let counted = 0;
  return async function* () {
    let size = 0;
    try {
      for await (const piece of unpack()) {
        size += piece.length;
        checkPacking(packed, size);
        if (size > counted) unpacked(size - counted);
        counted = Math.max(counted, size);
        yield piece;
      }
    } catch (error) {
      throw unreadable(path, error);
    }
  };
}

/** The file within, if this one is gzipped. */
export function gunzipped(member: Member): Member {
  if (!/\.gz$/i.test(nameOf(member))) return member;
  // An error in either stream surfaces in whoever reads the last.
  const unpack = (): Readable => pipeline(member.bytes(), createGunzip(UNPACKING), () => undefined);
  const parts = member.parts.with(-1, nameOf(member).slice(0, -'.gz'.length));
  return { ...member, parts, isPlain: false, bytes: guarded(member, unpack) };
}

/** The file in pieces that end where a line does, but for the last and any that is too long for a row. */
export async function* wholeLines(member: Member): AsyncGenerator<Buffer> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const piece of member.bytes()) {
    const start = rest.length > 0 ? piece.indexOf(NEWLINE) + 1 : 0;
    const end = piece.lastIndexOf(NEWLINE) + 1;
    if (start > 0) yield Buffer.concat([rest, piece.subarray(0, start)]);
    if (end > start) yield piece.subarray(start, end);
    rest = end > 0 ? piece.subarray(end) : Buffer.concat([rest, piece]);
    if (rest.length > LONGEST_ROW) {
      yield rest;
      rest = Buffer.alloc(0);
    }
  }
  if (rest.length > 0) yield rest;
}

export async function saveAs(file: string, bytes: AsyncIterable<Buffer | string>): Promise<string> {
  await pipe(bytes, createWriteStream(file));
  return file;
}
