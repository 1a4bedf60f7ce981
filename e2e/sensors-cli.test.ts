import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { CHROMIUM, inspectReport } from './support/browser.ts';
import { startUnlit, unlit } from './support/cli.ts';
import { contentsOf, copyOf, folderWith, parseCsv, ROOT, read } from './support/files.ts';
import { expectClose, pairwiseAuc } from './support/numbers.ts';

const SIMULATION = '--people 6 --baseline-days 2 --after-days 2 --strength 1 --photo-days 0'.split(' ');
const SMALL = '--epochs 3 --filters 8 --units 8 --dense 8 --sensors acc,time'.split(' ');
const [study, report, model] = [folderWith(), folderWith(), folderWith()];
const evaluation = (out, ...more) => [
  'evaluate',
  'sensors',
  study,
  '--out',
  out,
  '--folds',
  '2',
  ...SMALL,
  ...more,
];
const risksOf = ({ stdout }) => parseCsv(stdout).map(({ risk }) => Number(risk));

beforeAll(async () => {
  expect(await unlit('simulate', '--out', study, ...SIMULATION)).toMatchObject({ code: 0 });
});

describe('simulate and check', () => {
  test('a seed gives the same study, and another seed another', async () => {
    const out = folderWith();
    await unlit('simulate', '--out', out, ...SIMULATION);
    expect(read(out, 'sensors.csv') === read(study, 'sensors.csv')).toBe(true);
    await unlit('simulate', '--out', out, ...SIMULATION, '--seed', '2');
    expect(read(out, 'events.csv')).not.toBe(read(study, 'events.csv'));
  });

  test('simulate never overwrites a real study', async () => {
    const out = folderWith({ 'events.csv': 'precious' });
    expect(await unlit('simulate', '--out', out)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('not simulated'),
    });
    expect(contentsOf(out)).toEqual({ 'events.csv': 'precious' });
  });

  test('check counts what the files hold', async () => {
    const summary = JSON.parse((await unlit('check', study, '--json')).stdout);
    const events = parseCsv(read(study, 'events.csv'));
    expect(summary).toMatchObject({
      simulated: true,
      people: 6,
      tables: { sensors: { rows: parseCsv(read(study, 'sensors.csv')).length } },
      events: {
        smoke: events.filter(({ event }) => event === 'smoke').length,
        highCraving: events.filter(({ level }) => level >= 4).length,
      },
    });
    expect(summary.droppedWindows).toBeGreaterThan(0);
    expect(summary.participants[2].sensors).toEqual(['acc', 'gyro', 'mag']);
    expect((await unlit('check', study)).stdout).toMatch(/^Simulated data\. The study is valid: 6 people/);
  });
});

describe('evaluate', () => {
  let result;
  beforeAll(async () => {
    result = await unlit(...evaluation(report, '--jobs', '2'));
  });

  test('writes three files that agree', () => {
    expect(result).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(join(report, 'report.html')),
      stderr: expect.stringContaining('ONNX Runtime: native'),
    });
    expect(readdirSync(report).sort()).toEqual(['metrics.json', 'predictions.csv', 'report.html']);
    const metrics = JSON.parse(read(report, 'metrics.json'));
    const rows = parseCsv(read(report, 'predictions.csv'));
    expect(Object.keys(metrics.models)).toEqual(['blend', 'trees', 'cnn-bilstm']);
    expect(metrics.auc).toBeCloseTo(
      pairwiseAuc(
        rows.map(({ risk }) => +risk),
        rows.map(({ label }) => +label),
      ),
      12,
    );
    expect(new Set(rows.map(({ participant, fold }) => participant + fold)).size).toBe(6);
    const { windows, mostlyMissing, quitWindow, reportInGap, silentDay } = metrics.flow;
    expect(windows - mostlyMissing - quitWindow - reportInGap - silentDay).toBe(rows.length);
    expect(metrics.analyses.find(({ title }) => title === 'Trained before, tested after').data.rows).toBe(
      rows.filter(({ phase }) => phase === 'after').length,
    );
    expect(metrics.analyses.filter(({ topic }) => topic === 'sensors').map(({ title }) => title)).toEqual([
      'acc',
      'acc + time',
    ]);
  });

  test('the report says that it is simulated, and names no person and no path', () => {
    expect(read(report, 'report.html')).toContain('Simulated data.');
    for (const name of ['report.html', 'metrics.json'])
      expect(read(report, name)).not.toMatch(/sim00\d|unlit-test-/);
  });

  test.skipIf(!CHROMIUM)('the report is self-contained, accessible and fits a phone', async () => {
    expect(await inspectReport(join(report, 'report.html'))).toEqual({
      requests: [],
      violations: [],
      overflows: false,
    });
  });

  test('the number of jobs and the order of rows change nothing', async () => {
    const reverse = (text) =>
      text
        .trim()
        .split('\n')
        .reduce((lines, line, i, all) => lines.push(i ? all[all.length - i] : line) && lines, [])
        .join('\n');
    const reversed = copyOf(study, {
      'sensors.csv': reverse,
      'participants.csv': reverse,
      'events.csv': reverse,
    });
    const out = folderWith();
    await unlit(...evaluation(out, '--jobs', '1').with(2, reversed));
    expect(contentsOf(out)).toEqual(contentsOf(report));
  });

  test('an interrupted run leaves the earlier report as it was', async () => {
    const out = copyOf(report, {});
    const { child, done } = startUnlit(evaluation(out, '--seed', '2'));
    child.stderr.once('data', () => child.kill('SIGINT'));
    expect(await done).toMatchObject({ code: 1, stderr: expect.stringContaining('Interrupted') });
    expect(contentsOf(out)).toEqual(contentsOf(report));
  });

  const keepOnly = (pattern) => ({
    'events.csv': (text) =>
      text
        .split('\n')
        .filter((line, i) => i === 0 || pattern.test(line))
        .join('\n'),
  });

  test.each([
    [keepOnly(/craving,[123]/), [], /events\.csv: There is only one class.*Check that events/],
    [keepOnly(/sim00[12]/), [], /events\.csv: Too few people.*Add people/],
    [{}, ['--folds', '7'], /participants\.csv: Too few people: 7 folds.*Use --folds 6/],
    [
      { 'events.csv': (text) => text.replace('sim001', 'nobody') },
      [],
      /events\.csv, row 2: The participant "nobody"/,
    ],
  ])('bad data gives a message and no output: %#', async (changes, more, message) => {
    const out = join(folderWith(), 'report');
    const { code, stdout, stderr } = await unlit(...evaluation(out, ...more).with(2, copyOf(study, changes)));
    expect([code, stdout, existsSync(out)]).toEqual([1, '', false]);
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/\n\s+at /);
  });

  test.each([
    ['--model', 'transformer'],
    ['--folds', '1'],
    ['--epochs', 'many'],
    ['--epochs', '0'],
    ['--kernel', '25'],
    ['--protocol', 'paper', '--gap', '2'],
    ['--nonsense'],
  ])('%s %s is wrong usage', async (...more) => {
    expect(await unlit(...evaluation(report, ...more))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(more.at(-2) ?? more[0]),
    });
  });
});

describe('train and predict', () => {
  let whole;
  beforeAll(async () => {
    expect(
      await unlit('train', 'sensors', study, '--out', model, ...SMALL, '--model', 'cnn-bilstm'),
    ).toMatchObject({ code: 0 });
    whole = await unlit('predict', model, study);
  });

  test('the model folder names no one, and every window gets a risk', async () => {
    expect(Object.keys(contentsOf(model)).sort()).toEqual(['model.json', 'model.onnx']);
    expect(Object.values(contentsOf(model)).join()).not.toMatch(/sim00\d/);
    expect(whole.stdout).toMatch(/^participant,time,risk\nsim001,2025-03-\d\dT\d\d:\d[05]:00Z,0\.\d+\n/);
    expect(whole.stderr).toContain('trained on simulated data');
    expect(risksOf(whole).length).toBe(JSON.parse((await unlit('check', study, '--json')).stdout).windows);
  });

  test('a bare table that stops early gives the same risks up to there', async () => {
    const [{ timezone }] = parseCsv(read(study, 'participants.csv'));
    const table = read(study, 'sensors.csv').split('\n', 3000).join('\n').replaceAll('sim001', '=cmd()');
    const bare = await unlit(
      'predict',
      model,
      join(folderWith({ 'phone.csv': table }), 'phone.csv'),
      '--timezone',
      timezone,
    );
    expectClose(risksOf(bare).slice(0, 100), risksOf(whole).slice(0, 100), 1e-5);
    expect(bare.stdout).toContain(`\n"'=cmd()",`);
  });

  test('Wasm gives the same risks, and says that it runs', async () => {
    const wasm = await startUnlit(['predict', model, study], { UNLIT_RUNTIME: 'wasm' }).done;
    expect(wasm.stderr).toContain('ONNX Runtime: Wasm');
    expectClose(risksOf(wasm), risksOf(whole), 1e-5);
  });

  test('training trees over a network leaves no stale model.onnx', async () => {
    const out = copyOf(model, {});
    await unlit('train', 'sensors', study, '--out', out, '--model', 'trees', '--sensors', 'acc');
    expect(readdirSync(out)).toEqual(['model.json']);
  });

  test('a model folder of format 1 still gives its risks', async () => {
    const stored = join(ROOT, 'e2e/fixtures/sensors-format-1');
    expectClose(
      risksOf(await unlit('predict', stored, join(stored, 'input.csv'))),
      risksOf({ stdout: read(stored, 'expected.csv') }),
      1e-5,
    );
  });

  test.each([
    [{ 'model.json': (text) => text.replace('"format": 1', '"format": 2') }, 'Upgrade Unlit'],
    [{ 'model.json': (text) => text.replace('"members"', '"parts"') }, 'not a usable model (members'],
    [{ 'model.onnx': () => 'other' }, 'not the file it was saved with'],
  ])('a damaged or newer model is refused: %#', async (changes, message) => {
    expect(await unlit('predict', copyOf(model, changes), study)).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });
});
