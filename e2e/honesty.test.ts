import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { evaluate, simulate } from '../src/api/index.node.ts';
import { folderWith, parseCsv, read } from './support/files.ts';

const SMALL = { filters: 8, units: 8, dense: [8], folds: 3, compareSensors: false };

async function simulated(options) {
  const out = folderWith();
  await simulate({ out, people: 9, baselineDays: 5, afterDays: 0, photoDays: 0, ...options });
  return out;
}

test('when the only signal is the phone being picked up, the default is at chance and the paper’s protocol high', async () => {
  const study = await simulated({ strength: 0, routine: 0, pickup: 1 });
  const honest = await evaluate('sensors', study, SMALL);
  for (const { auc } of Object.values(honest.models)) expect(Math.abs(auc - 0.5)).toBeLessThan(0.06);
  expect(honest.verdict.outcome).toBe('does-not-beat');
  const paper = await evaluate('sensors', study, { ...SMALL, protocol: 'paper', filters: 32 });
  expect(paper.auc).toBeGreaterThan(0.9);
  expect(paper.data.positives * 2).toBe(paper.data.rows);
  const [natural, newSmokers] = paper.analyses;
  expect(natural.data.rows).toBe(paper.data.rows + paper.flow.downSampled);
  expect(natural.models['cnn-bilstm'].precision).toBeLessThan(paper.models['cnn-bilstm'].precision - 0.2);
  expect(newSmokers).toMatchObject({ title: 'New smokers', data: paper.data });
});

test('routine alone is not mistaken for a sensor signal', async () => {
  const { verdict, baselines } = await evaluate('sensors', await simulated({ strength: 0, routine: 1 }), {
    ...SMALL,
    model: 'trees',
  });
  expect(baselines['time-of-day'].auc).toBeGreaterThan(0.55);
  expect(verdict.headline).toMatch(/does not beat time of day/);
});

test('a planted signal is found on new people, also over time and leaving one out', async () => {
  const study = await simulated({ strength: 1, people: 5 });
  for (const split of ['people', 'time', 'leave-one-out']) {
    const { auc, verdict, folds } = await evaluate('sensors', study, {
      model: 'trees',
      sensors: 'acc',
      split,
      folds: split === 'leave-one-out' ? undefined : 2,
    });
    expect(auc).toBeGreaterThan(0.75);
    expect([verdict.outcome, folds.length]).toEqual(['beats', split === 'leave-one-out' ? 5 : 2]);
  }
});

test('a tested person’s labels and later readings never reach their own risks or threshold', async () => {
  const study = await simulated({ people: 3, baselineDays: 2 });
  const run = async () => {
    const out = folderWith();
    const { folds } = await evaluate('sensors', study, {
      ...SMALL,
      folds: undefined,
      split: 'leave-one-out',
      out,
    });
    const rows = parseCsv(read(out, 'predictions.csv')).filter(({ participant }) => participant === 'sim001');
    return {
      threshold: folds[rows[0].fold - 1].threshold.blend,
      rows: new Map(rows.map((row) => [row.time, row])),
    };
  };
  const before = await run();
  const cut = [...before.rows.keys()][150];
  const rewrite = (file, pattern, change) =>
    writeFileSync(join(study, file), read(study, file).replace(pattern, change));
  rewrite('events.csv', /^(sim001,.*T..):\d/gm, '$1:3');
  rewrite('sensors.csv', /^sim001,([^,]*),[^,]*/gm, (line, time) =>
    time < cut ? line : `sim001,${time},500`,
  );
  const after = await run();

  const common = [...after.rows.keys()].filter((time) => before.rows.has(time));
  const column = ({ rows }, name, early) =>
    common.filter((time) => time <= cut === early).map((time) => rows.get(time)[name]);
  expect(column(after, 'label', true)).not.toEqual(column(before, 'label', true));
  expect(column(after, 'cnn-bilstm', false)).not.toEqual(column(before, 'cnn-bilstm', false));
  expect(column(after, 'risk', true)).toEqual(column(before, 'risk', true));
  expect(after.threshold).toBe(before.threshold);
});
