import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../../e2e/support/files.ts';
import { openDatabase, sqlPath } from '../../study/database.node.ts';
import { sheetParquet } from './parquet.node.ts';

test('a table that goes through several parts keeps each row, in order', async () => {
  const text = (id) => `${id},"\n${'x'.repeat(40_000)}`;
  const ids = Array.from({ length: 250 }, (_, id) => id);
  const sheet = {
    file: 'posts.csv',
    columns: ['id', 'text'],
    entries: [
      { column: 'id', type: 'integer' },
      { column: 'text', type: 'text' },
    ],
    rows: () => ids.map((id) => [{ id, text: text(id) }]),
  };
  const file = join(folderWith(), 'posts.parquet');
  await writeFile(file, sheetParquet({ folder: folderWith() }, sheet));
  const { connection, close } = await openDatabase();
  const read = await connection
    .runAndReadAll(`SELECT id, rtrim(text, 'x') FROM ${sqlPath(file)}`)
    .finally(close);
  expect(read.getRows()).toEqual(ids.map((id) => [id, `${id},"\n`]));
});
