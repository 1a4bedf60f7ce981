import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { folderWith } from '../../../e2e/support/files.ts';
import { expectClose } from '../../../e2e/support/numbers.ts';
import { range } from '../../core/numbers.ts';
import { Random } from '../../core/random.ts';
import { MINUTE } from '../../core/time.ts';
import { compileScoring } from '../../neural/compile.ts';
import { loadRuntime } from '../../neural/runtime.node.ts';
import { ownRateBaseline } from './baselines.ts';
import { contextColumns } from './context.ts';
import scipy from './fixtures/scipy.json' with { type: 'json' };
import { HeadTrainer } from './head.ts';
import { heatOf } from './heat.ts';
import { squashed } from './image.node.ts';
import { fitPersonal, personalLogOdds } from './personal.ts';

const NOON = Date.UTC(2024, 4, 4, 12);
const matrix = (columns, values) => ({
  rows: values.length / columns,
  columns,
  values: Float32Array.from(values),
});

test('personalising finds the optimum that SciPy finds, and with no photos changes nothing', () => {
  const confirmed = scipy.labels.map((label, i) => ({
    label,
    embedding: scipy.embeddings[i],
    logOdds: scipy.offsets[i],
  }));
  const personal = fitPersonal(confirmed, 6);
  expectClose(
    confirmed.map((sight) => personalLogOdds(personal, sight)),
    scipy.logOdds,
    1e-4,
  );
  expect(personalLogOdds(fitPersonal([], 6), confirmed[0])).toBe(scipy.offsets[0]);
});

test('time since the last cigarette counts neither the one in the photo nor one reported later', () => {
  const smoke = (ago, received = -ago) => ({
    event: 'smoke',
    time: NOON - ago * MINUTE,
    received: NOON + received * MINUTE,
  });
  const person = {
    places: {},
    events: [smoke(90), smoke(45, 5), { ...smoke(30), event: 'craving' }, smoke(1), smoke(-20)],
  };
  const columns = Object.fromEntries(
    contextColumns([{ person, time: NOON, wall: NOON }]).map(({ name, values }) => [name, values[0]]),
  );
  expect(columns).toEqual({
    log_minutes_since_cigarette: Math.log(90),
    night: 0,
    morning: 0,
    afternoon: 1,
    evening: 0,
    weekend: 1,
  });
});

test('a person’s own rate uses only answers that had arrived', () => {
  const photos = [
    [0, 0],
    [1, 9],
    [2, 2],
    [3, 3],
  ].map(([time, received]) => ({ time, received }));
  const rate = ownRateBaseline(photos, Float64Array.of(1, 1, -1, 1), new Int32Array(4), range(0));
  expect([rate(0), rate(3)]).toEqual([0.5, 3.5 / 6]);
});

test('an empty label is masked, not zero', async () => {
  const labels = matrix(
    1,
    range(200).map((row) => (row % 10 === 0 ? 1 : -1)),
  );
  const trainer = new HeadTrainer(
    { embedding: matrix(1, Array(200).fill(1)), context: matrix(0, []), labels },
    8,
    loadRuntime(),
  );
  const [weights] = await trainer.train(
    range(200),
    { width: 8, dropout: 0, learningRate: 0.03 },
    [10],
    new Random(1),
  );
  expect((await trainer.score(weights, range(1))).values[0]).toBeGreaterThan(3);
});

test('heat lies on the cell that drives the score', async () => {
  const firstFeature = { inputs: { features: [2] }, forward: (_, { features }) => features };
  const head = await loadRuntime().open(compileScoring(firstFeature));
  const seen = {
    cells: Float32Array.of(0, 0, 12, 0, 5, 1, 1, 1),
    features: Float32Array.of(3, 2),
    output: Float32Array.of(3, 2),
  };
  expect([...(await heatOf(seen, new Float32Array(0), 0, head))]).toEqual([-1, -1, 3, -1]);
});

const plain = (background, channels = 3) => sharp({ create: { width: 8, height: 8, channels, background } });
const fileOf = (bytes) => join(folderWith({ photo: bytes }), 'photo');

test('a photo is turned upright, and is RGB on white whatever it was', async () => {
  const redLeft = await plain('red')
    .extend({ right: 8, background: 'blue' })
    .withMetadata({ orientation: 6 })
    .png()
    .toBuffer();
  const rgb = await squashed(fileOf(redLeft), 16);
  expect([...rgb.subarray(45, 48), ...rgb.subarray(720, 723)]).toEqual([255, 0, 0, 0, 0, 255]);
  for (const image of [
    plain('#0000', 4),
    plain('white').toColourspace('b-w'),
    plain('white').toColourspace('rgb16'),
  ]) {
    expect([...(await squashed(fileOf(await image.png().toBuffer()), 1))]).toEqual([255, 255, 255]);
  }
});

test('a photo past the pixel limit is refused from its header, and other failures say why', async () => {
  const png = await plain('red').png().toBuffer();
  for (const at of [16, 20]) png.writeUInt32BE(20_000, at);
  png.writeUInt32BE(crc32(png.subarray(12, 29)), 29);
  await expect(squashed(fileOf(png), 8)).rejects.toThrow('past the limit of 120 million pixels');
  await expect(squashed(`${fileOf('')}.jpg`, 8)).rejects.toThrow('the file is missing');
  const jpeg = await sharp({ create: { width: 200, height: 200, channels: 3, noise: { type: 'gaussian' } } })
    .jpeg()
    .toBuffer();
  for (const bytes of [
    '',
    'text',
    jpeg.subarray(0, 2000),
    '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
  ]) {
    await expect(squashed(fileOf(bytes), 8)).rejects.toThrow('it cannot be read');
  }
});
