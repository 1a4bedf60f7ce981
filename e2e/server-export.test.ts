import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { check, effect } from '../src/api/index.node.ts';
import { exportStudy } from '../src/server/index.node.ts';
import { entriesOf, typeOf } from '../src/store/export/dictionary.ts';
import { EXPORT_TABLES } from '../src/store/export/source.ts';
import { openDatabase, sqlPath } from '../src/study/database.node.ts';
import { openTable } from '../src/study/table.node.ts';
import { readProtocol } from '../src/trial/read-protocol.ts';
import { AIDS, answersTo, BASELINE, MOMENT } from './support/answers.mjs';
import { folderWith, read } from './support/files.ts';
import { runningTrial } from './support/running-trial.ts';
import { unzip } from './support/zip.ts';

const TEXTS = ['=HYPERLINK("x","y")', "'=1", '-5', '@a\r\n"b",c', '+44 \0 \\N é😀', 'NULL'];
let server, people, token, csv, parquet;

const ask = (path, options, own = token) =>
  fetch(`${server.url}/api/studies/trial/${path}`, {
    headers: { authorization: `Bearer ${own}` },
    ...options,
  });

const unzipped = async (response) => join(unzip(Buffer.from(await response.arrayBuffer())), 'trial');

async function recordsIn(...path) {
  const records = [];
  await (await openTable(join(...path), { required: [], optional: ['participant', 'table'] })).each((row) =>
    records.push(row.record()),
  );
  return records;
}

beforeAll(async () => {
  ({ server, people } = await runningTrial({ people: TEXTS.length }));
  token = await server.staff('Uma', 'unblinded');
  const coordinator = await server.staff('Cal', 'coordinator');
  const motion = { kind: 'motion', trigger: 'report', source: 'devicemotion', offsets: [0, 7] };
  for (const [index, person] of people.entries()) {
    const note = TEXTS[index];
    await person.send(
      answersTo('baseline', { ...BASELINE, ...AIDS, my_reason: note, my_plan: 'half \ud83d' }),
      answersTo('moment', MOMENT),
      { ...motion, channels: { acc_x: [-1.5, null] } },
    );
    await server.call(`POST /api/studies/trial/participants/${person.id}/observations`, coordinator, {
      entry: { kind: 'carbon_monoxide', at: '2025-06-10T09:00', value: 3.5, note },
    });
  }
  csv = await unzipped(await ask('export'));
  parquet = await unzipped(await ask('export?format=parquet'));
});
afterAll(() => server.close());

test('text stays text in a spreadsheet, a negative number stays one, and both read back from either format', async () => {
  const cells = Papa.parse(read(csv, 'participants.csv'), { newline: '\n' }).data.flat();
  expect(cells.filter((cell) => /^[=+\-@]/.test(cell))).toEqual([]);
  expect(read(csv, 'sensors.csv')).toContain(',-1.5,');
  for (const [folder, ending] of [
    [csv, 'csv'],
    [parquet, 'parquet'],
  ]) {
    const records = await recordsIn(folder, `participants.${ending}`);
    expect(people.map(({ id }) => records.find(({ participant }) => participant === id).my_reason)).toEqual(
      TEXTS,
    );
    expect((await recordsIn(folder, `sensors.${ending}`))[0].acc_x).toBe('-1.5');
  }
});

test('every table holds the same in both formats, with real types in Parquet', async () => {
  const names = readdirSync(csv, { recursive: true }).filter((name) => /(?<!dictionary)\.csv$/.test(name));
  expect(names).toEqual(expect.arrayContaining(['decisions.csv', 'carbon_monoxide.csv', 'log/payments.csv']));
  const plain = (text) =>
    /^\d{4}-.*Z$/.test(text)
      ? Date.parse(text)
      : text === '' || Number.isNaN(Number(text))
        ? text
        : Number(text);
  const valuesIn = async (...path) =>
    (await recordsIn(...path)).map((own) => Object.entries(own).map((pair) => pair.map(plain)));
  const hasRows = (name) => read(csv, name).trim().includes('\n');
  for (const name of [...names.filter(hasRows), 'log/payments.csv'])
    expect(await valuesIn(parquet, name.replace('.csv', '.parquet'))).toEqual(await valuesIn(csv, name));
  const { connection, close } = await openDatabase();
  const described = await connection.runAndReadAll(
    `DESCRIBE FROM ${sqlPath(join(parquet, 'surveys.parquet'))}`,
  );
  expect(Object.fromEntries(described.getRows())).toMatchObject({
    time: 'TIMESTAMP WITH TIME ZONE',
    urge: 'INTEGER',
    alcohol: 'TINYINT',
    place: 'VARCHAR',
  });
  close();
  const [fromCsv, fromParquet] = [await check(csv), await check(parquet)];
  expect([fromParquet.people, fromParquet.warnings]).toEqual([fromCsv.people, []]);
});

test('effect reads either format alike', async () => {
  const [fromCsv, fromParquet] = await Promise.all(
    [csv, parquet].map((own) => effect(own, { method: 'wcls', controls: [] })),
  );
  expect(fromCsv.effects[0].se).toBeGreaterThan(0);
  expect(fromParquet.effects).toEqual(fromCsv.effects);
});

test('the library writes the same Parquet folder, and a single table is that table', async () => {
  const out = folderWith();
  await exportStudy({ data: server.data, out, format: 'parquet' });
  expect(readdirSync(out, { recursive: true }).sort()).toEqual(
    readdirSync(parquet, { recursive: true }).sort(),
  );
  const single = Buffer.from(await (await ask('tables/decisions?format=parquet')).arrayBuffer());
  expect(await recordsIn(folderWith({ 'a.parquet': single }), 'a.parquet')).toEqual(
    await recordsIn(out, 'decisions.parquet'),
  );
  expect(await (await ask('tables/surveys')).text()).toBe(read(csv, 'surveys.csv'));
  expect((await ask('export?format=xls')).status).toBe(400);
});

test('the dictionary has every column, and each wording of a question', async () => {
  const entries = await recordsIn(csv, 'dictionary.csv');
  const described = entries.filter(({ table }) => table === 'surveys');
  expect([...new Set(described.map(({ column }) => column))].join()).toBe(
    read(csv, 'surveys.csv').split('\n')[0],
  );
  expect(described.find(({ column }) => column === 'urge')).toMatchObject({
    meaning: 'How strong is your urge to smoke?',
    values: '1 (None) to 5 (Very strong)',
    survey: 'moment',
  });
  expect(entries.find(({ column }) => column === 'gyro_x').unit).toBe('rad/s');

  const amended = server.yaml
    .replace('control_arm: false', 'control_arm: true')
    .replace(/id: urge, .*/, 'id: urge, type: text, question: Describe it }');
  const protocols = [server.yaml, server.yaml, amended].map((text) => readProtocol(text, 'study.yaml'));
  for (const [name, table] of Object.entries(EXPORT_TABLES))
    expect(
      entriesOf(name, table.columns(protocols), protocols).filter(({ meaning, type }) => !meaning || !type),
    ).toEqual([]);
  const urge = entriesOf('surveys', ['urge'], protocols);
  expect([urge.map((own) => own.protocol_versions), typeOf('urge', urge)]).toEqual([['1 2', '3'], 'text']);
});

test('a blinded coordinator’s zip has neither assignments nor outcomes', async () => {
  const out = await unzipped(await ask('export', {}, await server.staff('Cal', 'coordinator')));
  expect(
    ['decisions.csv', 'log/support.csv', 'carbon_monoxide.csv'].filter((name) => existsSync(join(out, name))),
  ).toEqual([]);
  expect(new Set((await recordsIn(out, 'surveys.csv')).map(({ smoked }) => smoked))).toEqual(new Set(['']));
  expect(read(out, 'log/prompts.csv')).not.toContain('support');
  expect(read(out, 'study.yaml')).toContain('blinded: true');
});

test('exports are limited, and a cancelled one frees its place and leaves no file', async () => {
  const stop = new AbortController();
  const [{ body }] = await Promise.all(
    [1, 2, 3].map(() => ask('export?format=parquet', { signal: stop.signal })),
  );
  expect((await ask('export')).status).toBe(429);
  await body.getReader().read();
  stop.abort();
  await vi.waitFor(
    async () => expect((await (await ask('export')).arrayBuffer()).byteLength).toBeGreaterThan(1e4),
    20_000,
  );
  expect(readdirSync(join(server.data, 'scratch'))).toEqual([]);
});
