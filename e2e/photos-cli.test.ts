import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { tinyBackbone } from './support/backbone.ts';
import { CHROMIUM, inspectReport } from './support/browser.ts';
import { startUnlit, unlit } from './support/cli.ts';
import { contentsOf, copyOf, folderWith, parseCsv, ROOT, read } from './support/files.ts';
import { expectClose, pairwiseAuc } from './support/numbers.ts';

const [study, report, model, backbone] = [folderWith(), folderWith(), folderWith(), tinyBackbone()];
const QUICK = ['--backbone', backbone, '--epochs', '6'];
const evaluation = (from, out, ...more) =>
  unlit('evaluate', 'photos', from, '--out', out, '--folds', '2', '--personal-days', '2', ...QUICK, ...more);
const column = ({ stdout }, name) => parseCsv(stdout).map((row) => Number(row[name]));
const metricsIn = (out) => JSON.parse(read(out, 'metrics.json'));

beforeAll(async () => {
  await unlit(
    'simulate',
    '--out',
    study,
    ...'--people 8 --baseline-days 3 --after-days 0 --strength 1'.split(' '),
  );
  for (const name of ['sensors.csv', 'surveys.csv']) rmSync(join(study, name));
  writeFileSync(
    join(study, 'participants.csv'),
    read(study, 'participants.csv')
      .replace('sex', 'sex,smokes_car')
      .replace(/(female)$/gm, '$1,yes')
      .replace(/(,male)$/gm, '$1,no'),
  );
});

describe('evaluate', () => {
  beforeAll(async () => {
    expect(await evaluation(study, report, '--jobs', '2')).toMatchObject({ code: 0 });
  });

  test('finds the planted signal, none in craving, and its files agree', () => {
    const { auc, outputs, verdict } = metricsIn(report);
    const rows = parseCsv(read(report, 'predictions.csv')).filter((row) => row.evaluation === 'newPeople');
    expect(auc).toBeCloseTo(
      pairwiseAuc(
        rows.map((row) => +row.smoking),
        rows.map((row) => +row.smoking_label),
      ),
      12,
    );
    expect(new Set(rows.map(({ participant, fold }) => participant + fold)).size).toBe(8);
    expect(outputs.outside.newPeople.auc).toBeGreaterThan(0.9);
    expect(outputs.outside.newPeople.ablation.image).toBeGreaterThan(0.3);
    expect(Object.keys(outputs.smoking.personalised.ablation)).toEqual([
      'image',
      'demographics',
      'places',
      'last-cigarette',
      'time',
      'participant',
    ]);
    expect(verdict.headline).toMatch(/photos help to predict.*being outside.*Photos add nothing to craving/);
  });

  test('the AUC on prompts, and the agreement between outputs, follow from predictions.csv', () => {
    const { craving, smoking } = metricsIn(report).outputs;
    const rows = parseCsv(read(report, 'predictions.csv')).filter((row) => row.evaluation === 'newPeople');
    const aucOf = (name, isIn) =>
      pairwiseAuc(...[name, `${name}_label`].map((key) => rows.filter(isIn).map((row) => +row[key])));
    // In a simulation, the photos of smoking are those taken at a cigarette.
    expect(craving.newPeople.aucOnPrompts).toBeCloseTo(
      aucOf('craving', (row) => row.smoking_label === '0'),
      12,
    );
    expect(smoking.newPeople.aucOnPrompts).toBeUndefined();
    const [first, second] = ['smoking', 'craving'].map((name) => {
      const aucs = [...new Set(rows.map((row) => row.participant))].map((id) =>
        aucOf(name, (row) => row.participant === id),
      );
      return aucs.map((own) => aucs.filter((other) => other < own).length);
    });
    const squares = first.reduce((total, rank, i) => total + (rank - second[i]) ** 2, 0);
    expect(smoking.newPeople.agreement.craving.r).toBeCloseTo(1 - (6 * squares) / (8 * 63), 12);
  });

  test('the report holds no participant and, unless asked, no photo', async () => {
    for (const name of ['report.html', 'metrics.json'])
      expect(read(report, name)).not.toMatch(/sim00\d|unlit-test-|data:image/);
    expect(read(report, 'report.html')).toContain('relative to how the photos were sampled');
  });

  test.skipIf(!CHROMIUM)('the report is self-contained, accessible and fits a phone', async () => {
    expect(await inspectReport(join(report, 'report.html'))).toEqual({
      requests: [],
      violations: [],
      overflows: false,
    });
  });

  test('neither the number of jobs nor the location changes a prediction, and a location stays text', async () => {
    const out = folderWith();
    await evaluation(
      copyOf(study, { 'photos.csv': (text) => text.replace(/,(garden|office),/g, ',<b>x,') }),
      out,
      '--jobs',
      '1',
      '--no-ablation',
      '--show-photos',
      '2',
    );
    expect(read(out, 'predictions.csv')).toBe(read(report, 'predictions.csv'));
    expect(read(out, 'report.html')).toContain('&lt;b&gt;x');
    expect(read(out, 'report.html').match(/data:image\/jpeg/g)).toHaveLength(4);
  });

  test('bad photos are named and counted, and an output with no labels is left out', async () => {
    const [first, second] = parseCsv(read(study, 'photos.csv')).map(({ file }) => file);
    const broken = copyOf(study, {
      [first]: () => 'corrupt',
      'photos.csv': (text) => text.replace(/,\d(,\d,\d)$/gm, ',$1'),
    });
    rmSync(join(broken, second));
    const out = folderWith();
    const { code, stderr } = await evaluation(broken, out, '--no-ablation', '--protocol', 'paper');
    expect([code, metricsIn(out).photos.unreadable, Object.keys(metricsIn(out).outputs)]).toEqual([
      0,
      2,
      ['smoking', 'permitted', 'outside'],
    ]);
    for (const line of [`${first}: it cannot be read`, `${second}: the file is missing`, '2 photos of'])
      expect(stderr).toContain(line);
  });

  test.each([
    [(text) => text.replace(/,\d$/m, ',maybe'), /photos\.csv, row 2: "maybe" in column outside/],
    [(text) => text.replace(/,\d,\d,\d,\d$/gm, ',1,,,'), /photos\.csv: No label has two classes/],
    [
      (text) => text.replace('trigger', 'id'),
      /photos\.csv, row 3: The id "random" is also that of the photo in row 2/,
    ],
    [(text) => text.replace(/T..:..:..Z/g, ''), /photos\.csv, row 2: The rows have dates but no times/],
    [(text) => text.replace(/^sim00[3-8].*\n/gm, ''), /photos\.csv: Too few people/],
  ])('bad data gives a message: %#', async (change, message) => {
    expect(await evaluation(copyOf(study, { 'photos.csv': change }), folderWith())).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(message),
    });
  });
});

describe('train, predict and personalise', () => {
  let whole;
  beforeAll(async () => {
    expect(await unlit('train', 'photos', study, '--out', model, ...QUICK)).toMatchObject({ code: 0 });
    whole = await unlit('predict', model, study);
  });

  test('predicts without labels, and the model names no one', async () => {
    expect(whole.stdout).toMatch(/^file,smoking,craving,permitted,outside\nphotos\/sim001/);
    expect(whole.stderr).toContain('relative to how the photos were sampled');
    const unlabelled = copyOf(study, { 'photos.csv': (text) => text.replace(/(,[^,\n]*){4}$/gm, '') });
    expect((await unlit('predict', model, unlabelled)).stdout).toBe(whole.stdout);
    expect(Object.values(contentsOf(model)).join()).not.toMatch(/sim00\d|person_\d|unlit-test-/);
  });

  test('stored features stand in for photos that stayed on the phone', async () => {
    const stored = copyOf(study, {});
    await unlit('features', stored, '--out', stored, '--backbone', backbone);
    rmSync(join(stored, 'photos'), { recursive: true });
    writeFileSync(join(stored, 'photos.csv'), read(stored, 'photos.csv').replace('file', 'id'));
    expectClose(column(await unlit('predict', model, stored), 'outside'), column(whole, 'outside'), 0.01);
    const out = folderWith();
    await unlit('evaluate', 'photos', stored, '--out', out, '--folds', '2', '--epochs', '6', '--no-ablation');
    expect(metricsIn(out).outputs.outside.newPeople.auc).toBeGreaterThan(0.9);
    expect(
      (await unlit('train', 'photos', stored, '--out', out, '--backbone', tinyBackbone(2))).stderr,
    ).toContain('Use the backbone that made them');
  });

  test('computing features again loses no stored row', async () => {
    const stored = copyOf(study, { 'photos.csv': (text) => text.split('\n', 11).join('\n') });
    const again = (source) => unlit('features', stored, '--out', stored, '--backbone', source);
    const rows = () => read(stored, 'photo_features.jsonl').split('\n').sort();
    await again(backbone);
    const before = rows();
    rmSync(join(stored, parseCsv(read(stored, 'photos.csv'))[0].file));
    expect(await again(tinyBackbone(2))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('1 photo come'),
    });
    expect(await again(backbone)).toMatchObject({ code: 0 });
    expect(rows()).toEqual(before);
    expect((await unlit('features', study, '--out', stored, '--backbone', backbone)).stderr).toContain(
      'in the way',
    );
  });

  test('a folder is ranked, with heat maps that carry no metadata', async () => {
    const [places, maps] = [folderWith(), folderWith()];
    const files = readdirSync(join(study, 'photos')).slice(0, 6);
    for (const file of files)
      await sharp(join(study, 'photos', file))
        .withExif({ IFD0: { Artist: 'someone' } })
        .toFile(join(places, file));
    const ranked = await unlit('predict', model, places, '--heat-maps', maps);
    expect(column(ranked, 'smoking')).toEqual(column(ranked, 'smoking').sort((a, b) => b - a));
    expect(readdirSync(maps)).toEqual(
      parseCsv(ranked.stdout).map(({ file }, i) => `${i + 1}-${file}.heat.jpg`),
    );
    expect(Object.values(contentsOf(maps)).join()).not.toContain('someone');
    const [top] = parseCsv(ranked.stdout);
    expect(column(await unlit('predict', model, join(places, top.file)), 'smoking')).toEqual([
      Number(top.smoking),
    ]);
  });

  test('personalising moves the risks towards the person’s own answers', async () => {
    const out = folderWith();
    const craving = copyOf(study, {
      'photos.csv': (text) => text.replace(/^(sim001.*),\d(,\d,\d)$/gm, '$1,1$2'),
    });
    expect((await unlit('personalise', model, craving, '--out', out)).stderr).toContain('--participant');
    await unlit('personalise', model, craving, '--out', out, '--participant', 'sim001');
    const personal = await unlit('predict', out, study);
    expect(column(personal, 'craving')[0]).toBeGreaterThan(column(whole, 'craving')[0] + 0.3);
    expect(personal.stderr).toContain('describes one person');
  });

  test('a model folder of format 1 still gives its risks', async () => {
    const stored = join(ROOT, 'e2e/fixtures/photos-format-1');
    expectClose(
      column(await unlit('predict', stored, join(stored, 'input')), 'outside'),
      column({ stdout: read(stored, 'expected.csv') }, 'outside'),
      1e-3,
    );
  });
});

test('fine-tuning lowers the loss, and an interrupted run resumes to the same model', async () => {
  const small = copyOf(study, { 'photos.csv': (text) => text.replace(/^sim00[3-8].*\n/gm, '') });
  const training = (out) => [
    'train',
    'photos',
    small,
    '--out',
    out,
    '--backbone',
    backbone,
    ...'--model image-only --fine-tune all --epochs 4 --learning-rate 0.0003'.split(' '),
  ];
  const [unbroken, resumed] = [folderWith(), join(folderWith(), 'model')];
  await unlit(...training(unbroken));
  const losses = JSON.parse(read(unbroken, 'model.json')).settings.fineTuningLosses;
  expect(losses[3]).toBeLessThan(losses[0]);

  const checkpoints = `${resumed}.unlit-checkpoints`;
  const { child, done } = startUnlit(training(resumed));
  await vi.waitUntil(() => existsSync(checkpoints), { timeout: 100_000, interval: 10 });
  child.kill('SIGKILL');
  await done;
  expect(existsSync(resumed)).toBe(false);
  expect((await unlit(...training(resumed))).stderr).toMatch(/resumed after step \d/);
  expect([contentsOf(resumed), existsSync(checkpoints)]).toEqual([contentsOf(unbroken), false]);
});
