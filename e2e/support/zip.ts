import { crc32 } from 'node:zlib';
import { expect } from 'vitest';
import { folderWith } from './files.ts';

/** By the central directory, as section 4.3 of the zip specification lays it out. Nothing is compressed. */
export function unzip(zip) {
  const files = {};
  for (let at = zip.readUInt32LE(zip.length - 6); zip.readUInt32LE(at) === 0x02014b50; ) {
    const [size, named, header] = [
      zip.readUInt32LE(at + 20),
      zip.readUInt16LE(at + 28),
      zip.readUInt32LE(at + 42),
    ];
    const content = zip.subarray(header + 30 + named, header + 30 + named + size);
    expect(crc32(content)).toBe(zip.readUInt32LE(at + 16));
    files[zip.toString('utf8', at + 46, at + 46 + named)] = content;
    at += 46 + named;
  }
  return folderWith(files);
}
