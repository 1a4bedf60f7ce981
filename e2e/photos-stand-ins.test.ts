import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { evaluate, photoFeatures, predict, train } from '../src/api/index.node.ts';
import { copyOf, folderWith, hasShared, SHARED } from './support/files.ts';
import { expectClose } from './support/numbers.ts';

describe.skipIf(!hasShared)('the public stand-in photos (they need ../shared)', () => {
  const backbone = join(SHARED, 'models/mobilenet_v2_1.0_224');
  let places;

  test('places: photos foretell where smoking is permitted, and add nothing to craving', async () => {
    places = copyOf(join(SHARED, 'studies/places'), {});
    await photoFeatures(places, { backbone, out: places });
    const { outputs, verdict } = await evaluate('photos', places, { ablation: false });
    expect(outputs.permitted.newPeople.auc).toBeGreaterThan(0.65);
    // A linear model on the same features reaches 0.694.
    expect(outputs.smoking.personalised.auc).toBeGreaterThan(0.694);
    expect(outputs.outside.newPeople.auc).toBeGreaterThan(0.975);
    expect(verdict.headline).toMatch(/Photos add nothing to.* craving/);
    expect(outputs.craving.personalised.photosAdd).not.toBe('beats');
  });

  test('every phone photo is read, and the eight orientations score alike', async () => {
    const out = folderWith();
    await train('photos', places, { backbone, out, model: 'image-only', epochs: 4 });
    const { rows } = await predict(out, join(SHARED, 'photos'));
    expect(rows.map(({ file }) => file).sort()).toEqual(
      readdirSync(join(SHARED, 'photos')).filter((name) => !name.endsWith('.md')),
    );
    const turned = rows.filter(({ file }) => file.startsWith('orientation'));
    for (const name of ['smoking', 'permitted', 'outside'])
      expectClose(
        turned.map((row) => row[name]),
        Array(8).fill(turned[0][name]),
        0.05,
      );
  });
});
