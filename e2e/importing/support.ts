import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { crc32, deflateRawSync } from 'node:zlib';
import { importStudy } from '../../src/api/index.node.ts';
import { folderWith, parseCsv, read } from '../support/files.ts';

export const G = 9.80665;
/** 2024-05-13 at noon, UTC. */
export const NOON = 1_715_601_600_000;

export const csv = (header, rows, ending = '\n') => `${[header, ...rows].map(String).join('\n')}${ending}`;

export const beiweCsv = (rows, ending = '') =>
  csv(
    'timestamp,UTC time,accuracy,x,y,z',
    rows.map(([time, ...xyz]) => [time, new Date(time).toISOString().slice(0, -1), 'unknown', ...xyz]),
    ending,
  );

export const radarCsv = (rows, values = 'value.x,value.y,value.z', id = 'ann') =>
  csv(
    `key.projectId,key.userId,key.sourceId,value.time,value.timeReceived,${values}`,
    rows.map(([time, ...own]) => ['trial', id, 'phone', `${time / 1e12}E9`, `${time / 1e12}E9`, ...own]),
  );

export const awareCsv = (rows, id = 'ann') =>
  csv(
    '_id,timestamp,device_id,double_values_0,double_values_1,double_values_2,accuracy,label',
    rows.map(([time, x, y, z, own = id], index) => [index, time, own, x, y, z, 3, '']),
  );

export const loggerCsv = (rows) =>
  csv(
    'time,seconds_elapsed,z,y,x',
    rows.map(([time, x, y, z]) => [`${time}200000`, (time - NOON) / 1000, z, y, x]),
  );

export const metadataCsv = (platform, standardisation = '', device = 'ann', zone = 'Europe/London') =>
  csv('version,recording epoch time,recording timezone,platform,appVersion,device id,standardisation', [
    [3, NOON, zone, platform, '1.40.0', device, standardisation],
  ]);

/** A phone that lies face up, once a second. */
export const resting = (z, count = 30, from = NOON) =>
  Array.from({ length: count }, (_, second) => [from + 1000 * second, 0, 0, z]);

/** `source` is a path, or the files of a new folder. */
export async function imported(format, source, { out = join(folderWith(), 'study'), ...options } = {}) {
  const notes = [];
  const path = typeof source === 'string' ? source : folderWith(source);
  const summary = await importStudy(format, path, { out, onNote: (note) => notes.push(note), ...options });
  const text = (name) => (existsSync(join(out, `${name}.csv`)) ? read(out, `${name}.csv`) : undefined);
  return { ...summary, out, notes, text, rows: (name = 'sensors') => parseCsv(text(name)) };
}

function fields(...pairs) {
  return Buffer.concat(
    pairs.map(([bytes, value]) => Buffer.from(new BigUint64Array([BigInt(value)]).buffer, 0, bytes)),
  );
}

/** As sections 4.3 and 4.5.3 of the zip specification lay it out, always in the form for large archives. */
export function zip64(files, { stored = false, flags = 0x800 } = {}) {
  const [parts, index] = [[], []];
  const [none, unknown] = [
    [2, 0],
    [4, 0xffffffff],
  ];
  let at = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, bytes] = [Buffer.from(path), Buffer.from(content)];
    const packed = stored ? bytes : deflateRawSync(bytes);
    const common = fields(
      [2, 45],
      [2, flags],
      [2, stored ? 0 : 8],
      [4, 0],
      [4, crc32(bytes)],
      unknown,
      unknown,
      [2, name.length],
      [2, 28],
    );
    const extra = fields([2, 1], [2, 24], [8, bytes.length], [8, packed.length], [8, at]);
    const entry = Buffer.concat([fields([4, 0x04034b50]), common, name, extra, packed]);
    index.push(
      fields([4, 0x02014b50], [2, 45]),
      common,
      fields(none, none, none, [4, 0], unknown),
      name,
      extra,
    );
    parts.push(entry);
    at += entry.length;
  }
  const [directory, count] = [Buffer.concat(index), parts.length];
  return Buffer.concat([
    ...parts,
    directory,
    fields(
      [4, 0x06064b50],
      [8, 44],
      [2, 45],
      [2, 45],
      [8, 0],
      [8, count],
      [8, count],
      [8, directory.length],
      [8, at],
    ),
    fields([4, 0x07064b50], [4, 0], [8, at + directory.length], [4, 1]),
    fields([4, 0x06054b50], none, none, [4, 0xffffffff], unknown, unknown, none),
  ]);
}
