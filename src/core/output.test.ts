import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { contentsOf, folderWith } from '../../e2e/support/files.ts';
import { csvCell } from './csv.ts';
import { checkWritable, writeFolder } from './output.node.ts';

function* failing(after = () => {}) {
  yield 'half';
  after();
  throw new Error('no space left');
}

test('replaces its own files and leaves the rest', async () => {
  const folder = folderWith({ a: 'old', stale: 'old', notes: 'mine' });
  await writeFolder(folder, { a: 'new', b: ['in ', 'pieces'], stale: null });
  expect(contentsOf(folder)).toEqual({ a: 'new', b: 'in pieces', notes: 'mine' });
});

test('a failure keeps the earlier output whole', async () => {
  const folder = folderWith({ a: 'old', b: 'old' });
  await expect(writeFolder(folder, { a: 'new', b: failing() })).rejects.toThrow('no space left');
  expect(contentsOf(folder)).toEqual({ a: 'old', b: 'old' });
});

test('an interruption leaves no new folder behind', async () => {
  const parent = folderWith();
  const controller = new AbortController();
  const writing = writeFolder(
    join(parent, 'deep/out'),
    { a: failing(() => controller.abort()) },
    controller.signal,
  );
  await expect(writing).rejects.toMatchObject({ code: 'interrupted' });
  expect(readdirSync(parent)).toEqual([]);
});

test('a file in the way is found before any work', async () => {
  await expect(checkWritable(join(folderWith({ out: '' }), 'out/report'))).rejects.toThrow('is a file');
});

test.each([
  ['=1+1', `"'=1+1"`],
  ['@a\nb', `"'@a\nb"`],
  ['a,"b"', '"a,""b"""'],
  ['007', '007'],
])('%j stays text in a spreadsheet', (text, cell) => {
  expect(csvCell(text)).toBe(cell);
});
