import { rmSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { sigmoid } from '../src/core/numbers.ts';
import { loadBackbone } from '../src/signals/photos/backbones/load.node.ts';
import { tinyBackbone } from './support/backbone.ts';
import { CHROMIUM, sharedBrowser } from './support/browser.ts';
import { unlit } from './support/cli.ts';
import { copyOf, folderWith, parseCsv, ROOT, read } from './support/files.ts';
import { base64Of, openPage, stateWith } from './support/models-page/open.ts';
import { serveModelsPage } from './support/models-page/serve.mjs';
import { expectClose, sequence } from './support/numbers.ts';

const [PHOTOS, SENSORS] = ['photos', 'sensors'].map((name) => join(ROOT, `e2e/fixtures/${name}-format-1`));
const OUTPUTS = ['smoking', 'craving', 'permitted', 'outside'];
const FILES = ['small.jpg', 'clear.png', 'turned.jpg'];

const changedCard = (folder, change) =>
  copyOf(folder, { 'model.json': (text) => JSON.stringify(change(JSON.parse(text))) });

/** A simulated scene with a camera's grain, which is what tells one way of scaling from another. */
async function scene(width, height) {
  const raw = { width, height, channels: 3 } as const;
  const smooth = await sharp(join(PHOTOS, 'input/sim001-1-2.jpg')).resize(width, height).raw().toBuffer();
  const grain = sequence(width * height, 7);
  const grainy = new Uint8ClampedArray(smooth).map((value, i) => value + 40 * grain[Math.floor(i / 3)]);
  return sharp(grainy, { raw });
}

describe.skipIf(!CHROMIUM)('the models in a browser', () => {
  const backboneFolder = tinyBackbone();
  const folders = {};
  let browser, site, study;

  const featuresOf = (page, file, id = 'backbone') =>
    page.evaluate(
      ([state, photo]) => models.photoFeatures(accessFor(state), blobOf(photo)),
      [stateWith({ backbone: { id } }), base64Of(join(study, file))],
    );

  beforeAll(async () => {
    const { hash, scale, onnx } = await loadBackbone(backboneFolder);
    folders.backbone = folderWith({ 'model.json': JSON.stringify({ hash, scale }), 'model.onnx': onnx });
    folders.newer = folders.backbone;
    folders.sensors = SENSORS;
    // The stored model knows no places, so one of its columns is read as one.
    folders.photos = changedCard(PHOTOS, (card) => ({
      ...card,
      context: card.context.map((own) => (own.name === 'night' ? { ...own, name: 'smokes_bar' } : own)),
    }));
    study = folderWith({
      'small.jpg': await (await scene(640, 480)).jpeg().toBuffer(),
      'clear.png': await (await scene(1100, 900))
        .extend({ left: 50, background: 'transparent' })
        .png()
        .toBuffer(),
      'turned.jpg': await (await scene(2400, 1800))
        .withMetadata({ orientation: 6 })
        .withExifMerge({ IFD0: { Make: 'Secretphone' }, IFD3: { GPSLatitude: '51/1 30/1 0/1' } })
        .jpeg()
        .toBuffer(),
      'participants.csv': 'participant,timezone,age,sex,smokes_bar\np1,America/New_York,61,female,1',
      'events.csv': [
        'participant,time,event',
        'p1,2025-03-08T01:10:00Z,smoke',
        'p1,2025-03-08T01:30:00Z,craving',
        'p1,2025-03-08T01:56:00Z,smoke',
      ].join('\n'),
      // The first is a Friday evening there, and a Saturday night in UTC.
      'photos.csv': [
        'participant,time,file',
        'p1,2025-03-08T02:00:00Z,small.jpg',
        'p1,2025-03-08T14:00:00Z,clear.png',
        'p1,2025-03-10T17:00:00Z,turned.jpg',
      ].join('\n'),
    });
    [browser, site] = await Promise.all([sharedBrowser(), serveModelsPage(folderWith(), folders)]);
  });

  afterAll(() => site?.close());

  test('a photo has the features that the CLI gives it', async () => {
    const out = folderWith();
    await unlit('features', study, '--out', out, '--backbone', backboneFolder);
    const rows = read(out, 'photo_features.jsonl')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(rows.map(({ id }) => id)).toEqual(FILES);
    const { page, errors } = await openPage(browser, site.url);
    let found;
    for (const { id, backbone, features } of rows) {
      found = await featuresOf(page, id);
      expect(found.backbone).toBe(backbone);
      expectClose(found.values, features, 1e-5);
    }
    expect(errors).toEqual([]);

    // Other browsers cannot decode a large JPEG at a reduced size, and come close instead.
    await page.route('**/main-*.js', async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: `delete self.ImageDecoder;${await response.text()}` });
    });
    const { values } = await featuresOf(page, 'turned.jpg');
    expect(values).not.toEqual(found.values);
    expectClose(values, rows[2].features, 0.02);
  });

  test('a photo has the CLI’s scores, given the person, their cigarettes and their time of day', async () => {
    const expected = parseCsv((await unlit('predict', folders.photos, study)).stdout);
    const state = stateWith(
      { photos: { id: 'photos' } },
      {
        settings: { timezone: 'America/New_York' },
        baseline: { age: 61, sex: 'female', smokes: ['home', 'bar'] },
        events: parseCsv(read(study, 'events.csv')).map(({ time, event }) => ({
          time: Date.parse(time),
          event,
        })),
      },
    );
    const photos = parseCsv(read(study, 'photos.csv')).map(({ file, time }) => [
      base64Of(join(study, file)),
      Date.parse(time),
    ]);
    const { page } = await openPage(browser, site.url);
    const looks = await page.evaluate(
      ([own, all]) =>
        lookAt(
          own,
          all.map(([photo, time]) => [blobOf(photo), time]),
        ),
      [state, photos],
    );
    expect(expected.map(({ file }) => file)).toEqual(FILES);
    for (const [i, row] of expected.entries()) {
      expectClose(
        OUTPUTS.map((name) => sigmoid(looks[i][name])),
        OUTPUTS.map((name) => Number(row[name])),
        1e-5,
      );
    }
  });

  test('a photo for upload is upright and small, and has no metadata', async () => {
    const file = join(study, 'turned.jpg');
    expect(read(file)).toContain('Secretphone');
    const { page } = await openPage(browser, site.url);
    const jpeg = Buffer.from(
      await page.evaluate((photo) => models.bareJpeg(blobOf(photo)), base64Of(file)),
      'base64',
    );
    const { format, width, height, exif, xmp } = await sharp(jpeg).metadata();
    expect({ format, width, height, exif, xmp }).toEqual({ format: 'jpeg', width: 768, height: 1024 });
    const coarse = (image) => sharp(image, { autoOrient: true }).resize(6, 8).raw().toBuffer();
    expectClose(await coarse(jpeg), await coarse(file), 4);
  });

  test('a file that is no photo is refused, and the next one works', async () => {
    const { page } = await openPage(browser, site.url);
    await expect(featuresOf(page, 'photos.csv')).rejects.toThrow('decoded');
    expect((await featuresOf(page, 'small.jpg')).values).toHaveLength(64);
  });

  test('files are fetched when needed, work offline, give way to newer ones and can be forgotten', async () => {
    site.requests.length = 0;
    const { page } = await openPage(browser, site.url);
    const downloaded = () => site.requests.filter((line) => /wasm|models\//.test(line));
    const warmUp = (id) =>
      page.evaluate((state) => models.warmUp(accessFor(state)), stateWith({ backbone: { id } }));
    const kept = () =>
      page.evaluate(async () =>
        (await (await caches.open('unlit-models')).keys()).map(({ url }) => url).sort(),
      );
    expect(downloaded()).toEqual([]);
    await warmUp('backbone');
    site.downloads = false;
    const offline = await featuresOf(page, 'small.jpg').finally(() =>
      Object.assign(site, { downloads: true }),
    );
    expect(offline.values).toHaveLength(64);
    expect(downloaded()).toHaveLength(3);

    await expect(warmUp('missing')).rejects.toThrow('404');
    await warmUp('newer');
    expect(await kept()).toEqual(
      ['newer/model.json', 'newer/model.onnx', '.wasm'].map((end) => expect.stringContaining(end)),
    );
    await page.evaluate(() => models.forgetModels());
    expect(await kept()).toEqual([]);
  });

  describe('motion', () => {
    const AXES = ['acc_x', 'acc_y', 'acc_z', 'gyro_x', 'gyro_y', 'gyro_z'];
    const START = Date.parse('2025-03-04T07:00:00Z');
    const END = START + 300_000;
    /** Five readings a second, from half a minute before the window to half a minute after it. */
    const TIMES = Array.from({ length: 1800 }, (_, i) => START - 30_000 + 200 * i + 7);
    const READINGS = AXES.map((axis, j) =>
      Array.from(sequence(TIMES.length, 1000 + j), (value, i) =>
        i % 7 === j ? null : (axis === 'acc_z' ? 9.8 : 0) + 2 * value,
      ),
    );

    /** As an iPhone gives them: acceleration reversed, and rotation in degrees. */
    const burst = (from, until) => ({
      time: TIMES[from],
      trigger: 'continuous',
      source: 'devicemotion-ios',
      offsets: TIMES.slice(from, until).map((time) => time - TIMES[from]),
      channels: Object.fromEntries(
        AXES.map((axis, j) => [
          axis,
          READINGS[j].slice(from, until).map((value) => value && value * (j < 3 ? -1 : 180 / Math.PI)),
        ]),
      ),
    });

    let phone;
    beforeAll(async () => {
      phone = await openPage(browser, site.url);
    });

    async function riskAt(now, bursts, id = 'sensors') {
      const { page, errors } = phone;
      await page.clock.setFixedTime(now);
      const state = stateWith({ sensors: { id } }, { settings: { timezone: 'Asia/Tokyo' } });
      const risk = await page.evaluate(
        ([own, all]) => models.motionRisk(accessFor(own), all),
        [state, bursts],
      );
      expect(errors).toEqual([]);
      return risk;
    }

    async function riskByCli(model) {
      const rows = TIMES.map((time, i) => [
        'p1',
        new Date(time).toISOString(),
        ...READINGS.map((own) => own[i]),
      ]);
      const table = folderWith({ 'phone.csv': [['participant', 'time', ...AXES], ...rows].join('\n') });
      const scores = parseCsv(
        (await unlit('predict', model, join(table, 'phone.csv'), '--timezone', 'Asia/Tokyo')).stdout,
      );
      expect(scores.map(({ time }) => Date.parse(time))).toEqual([END]);
      return Number(scores[0].risk);
    }

    test('a window has the risk that the CLI gives it', async () => {
      const bursts = [burst(900, 1800), burst(0, 900)];
      expect(await riskAt(END + 40_000, bursts)).toBeCloseTo(await riskByCli(SENSORS), 6);
    });

    test('so it has with a model of trees, which needs no Wasm', async () => {
      folders.trees = changedCard(SENSORS, (card) => ({
        ...card,
        members: card.members.filter(({ kind }) => kind === 'trees'),
        calibration: { weights: [1], intercept: 0 },
        sha256: {},
      }));
      rmSync(join(folders.trees, 'model.onnx'));
      await phone.page.evaluate(() => models.forgetModels());
      site.requests.length = 0;
      expect(await riskAt(END, [burst(0, 1800)], 'trees')).toBeCloseTo(await riskByCli(folders.trees), 6);
      expect(site.requests.join()).not.toContain('wasm');
    });

    test('there is no risk for a window that is unfinished, old or mostly empty', async () => {
      expect(await riskAt(END - 1000, [burst(0, 1640)])).toBeUndefined();
      expect(await riskAt(END + 300_000, [burst(0, 1800)])).toBeUndefined();
      expect(await riskAt(END, [burst(150, 700)])).toBeUndefined();
    });

    test('nor where the model reads only sensors that a browser lacks', async () => {
      folders.compass = changedCard(SENSORS, (card) => ({ ...card, inputs: ['mag', 'time'] }));
      expect(await riskAt(END, [burst(0, 1800)], 'compass')).toBeUndefined();
    });
  });
});
