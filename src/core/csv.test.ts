import { join } from 'node:path';
import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { folderWith } from '../../e2e/support/files.ts';
import { check } from '../api/check.node.ts';
import { openTable } from '../study/table.node.ts';
import { csvCell } from './csv.ts';

async function cellsIn(text) {
  const file = join(folderWith({ 'notes.csv': text }), 'notes.csv');
  const { source } = await openTable(file, { required: ['note', 'id'], optional: [] });
  const cells = [];
  for await (const rows of source.rows()) cells.push(...rows.map((row) => row.cells[0]));
  return cells;
}

test('any text is no formula to a spreadsheet, and reads back unchanged', async () => {
  const unit = fc.constantFrom(...`'''"=+-@\t\r\n ,;a1é😀`);
  const texts = fc.sample(fc.string({ unit, maxLength: 6 }), { seed: 1, numRuns: 3000 });
  const csv = ['note,id', ...texts.map((text, id) => `${csvCell(text)},${id}`)].join('\n');
  expect(
    Papa.parse(csv, { newline: '\n', delimiter: ',' }).data.filter(([cell]) => /^[=+\-@\t\r]/.test(cell)),
  ).toEqual([]);
  expect(await cellsIn(csv)).toEqual(texts);
});

test('other quote marks in a researcher’s file are left alone', async () => {
  const texts = ["'tis", "'007", "''", "a'=b", '-5', '=A1'];
  expect(await cellsIn(['note,id', ...texts.map((text) => `${text},1`)].join('\n'))).toEqual(texts);
});

test('an escaped id is one person in the quick reader of sensors and in the row reader', async () => {
  const { people } = await check(
    folderWith({
      'sensors.csv': `participant,time,acc_x\n${csvCell('-a')},2025-01-01T10:00:00Z,-1.5\n`,
      'events.csv': `participant,time,event\n${csvCell('-a')},2025-01-01T10:00:00Z,smoke\n`,
    }),
  );
  expect(people).toBe(1);
});
