import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { evaluate } from '../src/api/index.node.ts';
import { hasShared, SHARED } from './support/files.ts';

describe.skipIf(!hasShared)('on the public stand-ins', () => {
  test('stopsmoking: the default is accurate and calibrated on new authors', async () => {
    const { auc, models, data } = await evaluate('posts', join(SHARED, 'studies/stopsmoking'), {
      folds: 3,
      jobs: 1,
    });
    expect(data).toMatchObject({ rows: 1505, people: 1090 + 5 });
    expect(auc).toBeGreaterThan(0.87);
    expect(Math.abs(models.linear.calibrationSlope - 1)).toBeLessThan(0.2);
  });

  test('qatarliving: author and thread features help the paper’s best learner on new threads', async () => {
    const options = {
      label: 'answers',
      split: 'thread',
      protocol: 'paper',
      folds: 6,
      jobs: 1,
      model: ['boosted-stumps-5', 'boosted-stumps-1'],
    };
    const { againstModel1 } = (await evaluate('posts', join(SHARED, 'studies/qatarliving'), options)).models[
      'boosted-stumps-5'
    ];
    expect(againstModel1.auc.difference).toBeGreaterThan(0.03);
    expect(againstModel1.auc.p).toBeLessThan(0.001);
  });
});
