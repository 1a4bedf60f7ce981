import { copyFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { photoFeatures } from '../dist/api/index.node.js';
import { writeFolder } from '../dist/core/output.node.js';
import { peer, race, SHARED, script, unlit, WORK } from './harness.mjs';

const BACKBONE = join(SHARED, 'models/mobilenet_v2_1.0_224');
const PLACES = join(SHARED, 'studies/places');
const asPrinted = (output) => output.trim();

function needingShared(benchmark) {
  return () =>
    existsSync(PLACES) ? benchmark() : console.log(`\nSkipped a photo benchmark: there is no ${PLACES}`);
}

/** 12-megapixel JPEGs of about a phone's 3 MB: stand-in photos enlarged, with sensor noise. */
async function largePhotos(count) {
  const study = join(WORK, 'large-photos');
  if (existsSync(study)) return study;
  const size = { width: 4000, height: 3000 };
  const grain = await sharp({
    create: { ...size, channels: 3, noise: { type: 'gaussian', mean: 128, sigma: 12 } },
  })
    .raw()
    .toBuffer();
  const overlay = [{ input: grain, raw: { ...size, channels: 3 }, blend: 'overlay' }];
  const distinct = [];
  for (const name of readdirSync(join(PLACES, 'photos')).slice(0, 8)) {
    distinct.push(
      await sharp(join(PLACES, 'photos', name))
        .resize(size)
        .composite(overlay)
        .jpeg({ quality: 92, optimiseCoding: false })
        .toBuffer(),
    );
  }
  const names = Array.from({ length: count }, (_, i) => `${i}.jpg`);
  const table = ['participant,time,file', ...names.map((name) => `p,2024-05-01T12:00:00Z,${name}`)].join(
    '\n',
  );
  await writeFolder(study, {
    'photos.csv': table,
    ...Object.fromEntries(names.map((name, i) => [name, distinct[i % 8]])),
  });
  return study;
}

/** The 4,000 stand-in photos twice over, as each person's first and second fortnight, with stored features. */
async function storedFeatures() {
  const study = join(WORK, 'stored-features');
  if (existsSync(study)) return study;
  const [header, ...rows] = readFileSync(join(PLACES, 'photos.csv'), 'utf8').trim().split('\n');
  await photoFeatures(PLACES, { backbone: BACKBONE, out: study });
  const features = readFileSync(join(study, 'photo_features.jsonl'), 'utf8');
  const again = (text) => text.replaceAll('photos/', 'again/').replaceAll('2024-05-', '2024-06-');
  await writeFolder(study, {
    'photos.csv': [header.replace('file', 'id'), ...rows, ...rows.map(again)].join('\n'),
    'photo_features.jsonl': [features, again(features)],
  });
  copyFileSync(join(PLACES, 'participants.csv'), join(study, 'participants.csv'));
  return study;
}

export const smallPhotos = needingShared(() => {
  const contenders = {
    Unlit: script('photo-features.mjs', BACKBONE, PLACES),
    'PyTorch and Pillow': peer('photo_features.py', BACKBONE, PLACES, 'draft'),
  };
  race('Files to features, 4,000 photos of 128 pixels', 2.5, contenders, { note: asPrinted });
});

export const phonePhotos = needingShared(async () => {
  const study = await largePhotos(200);
  const contenders = {
    Unlit: script('photo-features.mjs', BACKBONE, study),
    'PyTorch and Pillow': peer('photo_features.py', BACKBONE, study, 'full'),
    'the same, with draft()': peer('photo_features.py', BACKBONE, study, 'draft'),
  };
  race('Files to features, 200 photos of 12 megapixels', 2.5, contenders, { note: asPrinted });
});

export const fineTuning = needingShared(() => {
  const contenders = {
    Unlit: script('fine-tune-step.mjs', BACKBONE),
    PyTorch: peer('fine_tune_step.py', BACKBONE),
  };
  race('One fine-tuning step of 8 photos, on one core', 1, contenders, {
    note: () => '',
    seconds: ({ output }) => Number(output),
  });
});

export const nested = needingShared(async () => {
  const study = await storedFeatures();
  const contenders = {
    Unlit: unlit(
      'evaluate',
      'photos',
      study,
      '--no-ablation',
      '--personal-days',
      '0',
      '--out',
      join(WORK, 'report'),
    ),
    'PyTorch, a fold a core': peer('nested_photos.py', study),
  };
  race('Nested cross-validation of 8,000 photos from stored features', 2, contenders, {
    note: (output) => `outside AUC ${output.match(/^outside +(\S+)/m)[1]}`,
  });
});
