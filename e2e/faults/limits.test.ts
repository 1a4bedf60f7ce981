// Input that is too large, too deep or packed too tightly is refused, in little time and memory.
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { openDatabase, sqlText } from '../../src/study/database.node.ts';
import { startNode } from '../support/cli.ts';
import { folderWith, ROOT } from '../support/files.ts';
import { startStudy } from '../support/server.ts';
import { FULL, motion, report, stamped } from './support.ts';

/** The aim is a second. This leaves room for a busy machine. */
const MOST_CPU_MS = 3000;
const MOST_MB = 512;

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
const uploadOf = (records) => `{"sent":${Date.now()},"records":[${records}]}`;
/** A gigabyte of `text`, as gzip members end to end. */
const packed = (head, text) =>
  Buffer.concat([gzipSync(head), ...Array(250).fill(gzipSync(text.repeat(4e6 / text.length)))]);

/** A zip's entry, which like a streamed one does not say how large it is. */
function zipOf(sheet) {
  const [name, header] = [Buffer.from('xl/worksheets/sheet1.xml'), Buffer.alloc(30)];
  header.write('PK\x03\x04\x14\0\x08\0\x08', 'latin1');
  header.writeUInt16LE(name.length, 26);
  return Buffer.concat([header, name, gzipSync(sheet).subarray(10, -8)]);
}

async function hugeJpeg() {
  const jpeg = await sharp({ create: { width: 8, height: 8, channels: 3, background: 'red' } })
    .jpeg()
    .toBuffer();
  const frame = jpeg.indexOf(Buffer.from('ffc0', 'hex'));
  for (const at of [5, 7]) jpeg.writeUInt16BE(60_000, frame + at);
  return jpeg;
}

test.skipIf(process.platform !== 'linux')('each is refused', async () => {
  const laughs = many(12, (level) => `a${level + 1}: &a${level + 1} [${many(9, () => `*a${level}`)}]`);
  const stray = [[{ value: 'x' }], ...Array(5000).fill([]), [...Array(16_000).fill(null), { value: 1 }]];
  const cases = {
    'upload too large': [uploadOf(`"${'x'.repeat(9e6)}"`), 'limit of 8000 kB'],
    'upload nested': [uploadOf(nested(3.9e6)), 'nested past the limit'],
    'upload of objects': [uploadOf(`[${'{},'.repeat(2.6e6)}0]`), 'lists and objects'],
    'upload of keys': [uploadOf(`{${many(6e5, (key) => `"k${key}":0`)}}`), 'keys'],
    'upload of faults': [
      uploadOf(JSON.stringify(stamped({ ...motion(1), offsets: Array(2.5e6).fill(-1) }))),
      'offsets.0',
    ],
    'protocol of aliases': [`a0: &a0 x\n${laughs.join('\n')}`, 'alias'],
    'protocol of keys': [many(50_000, (key) => `k${key}: 1`).join('\n'), 'keys'],
    'protocol nested': [nested(2e5), 'nesting'],
    'protocol of dashes': ['- '.repeat(2e5), 'nesting'],
    'protocol indented': [many(950, (depth) => `${' '.repeat(depth)}a:`).join('\n'), 'protocol'],
    'protocol of faults': [']'.repeat(49e4), 'words and marks'],
    'yaml too large': [`a: ${'x'.repeat(3e6)}`, 'limit of 2 MB'],
    'yaml of aliases': [`a: &a x\nb: [${'*a,'.repeat(3e4)}]`, 'aliases'],
    'table of lines.csv.gz': [packed('x\n', '\n'), 'times its size'],
    'table of one cell.jsonl.gz': [packed('{"x":"', 'a'), 'times its size'],
    'table of one row.csv': [`x\n${','.repeat(17e6)}`, 'row is longer'],
    'table of digits.csv': [`x\n${'1'.repeat(1e6)}x`, 'not a number'],
    'table nested.jsonl': [`{"x":${nested(7e6)}}`, 'nested past the limit'],
    'table of keys.jsonl': [many(1e5, (key) => `{"k${key}":1}`).join('\n'), 'different keys'],
    'table packed.xlsx': [zipOf(Buffer.alloc(FULL ? 2e8 : 2e7, ' ')), 'times its size'],
    'table with a stray cell.xlsx': [await writeWorkbook(stray).toBuffer(), 'stray one'],
    'table of rows.parquet': ['', 'times its size'],
    'table of one cell.parquet': ['', 'times its size'],
    'table of one repeated cell.parquet': ['', 'times its size'],
    'import nested.json': [nested(1e7), 'nested past the limit'],
    'import packed.json.gz': [packed('["', 'a'), 'times its size'],
    'image of pixels.jpg': [await hugeJpeg(), 'million pixels'],
  };
  const folder = folderWith(
    Object.fromEntries(Object.entries(cases).map(([name, [content]]) => [name, content])),
  );
  const { connection, close } = await openDatabase();
  for (const [name, query] of Object.entries({
    rows: '1 AS x FROM range(5000000)',
    'one cell': "repeat('a', 20000000) AS x",
    'one repeated cell': "repeat('a', 100000) AS x FROM range(20000)",
  })) {
    const file = sqlText(join(folder, `table of ${name}.parquet`));
    await connection.run(`COPY (SELECT ${query}) TO ${file} (COMPRESSION zstd)`);
  }
  close();
  const study = await startStudy({ backend: 'sqlite' });
  const { token } = await study.join();
  await study.close();

  const probe = [`--max-old-space-size=${MOST_MB}`, join(ROOT, 'e2e/faults/limits-probe.mjs')];
  const { stdout, stderr, code } = await startNode([...probe, folder, study.data, token]).done;
  expect([code, stderr]).toEqual([0, '']);
  for (const [name, { refusal, ...cost }] of Object.entries(JSON.parse(stdout))) {
    report(name, cost);
    expect.soft(refusal, name).toContain(cases[name][1]);
    expect.soft(cost.cpuMs, name).toBeLessThan(MOST_CPU_MS);
    expect.soft(cost.peakMb, name).toBeLessThan(MOST_MB);
  }
});
