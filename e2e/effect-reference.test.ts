import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { effect } from '../src/api/index.node.ts';
import { unlit } from './support/cli.ts';
import { hasShared, read, SHARED } from './support/files.ts';
import { expectClose } from './support/numbers.ts';

const FOLDER = join(SHARED, 'reference/mrt');
const MODELS = hasShared ? JSON.parse(read(FOLDER, 'expected.json')) : [];
const COLUMNS = { estimate: 'Estimate', se: 'StdErr', lower: '95% LCL', upper: '95% UCL', p: 'p-value' };

const optionsOf = (model) => ({
  participant: model.id,
  outcome: model.outcome,
  treated: model.treatment,
  available: model.availability,
  probability: model.rand_prob,
  numerator: model.numerator_prob,
  moderators: model.moderators,
  controls: model.controls,
  method: model.estimator,
});

function expectTerms(actual, expected) {
  expect(actual.map(({ term }) => term)).toEqual(expected.map(({ term }) => term));
  for (const [ours, theirs] of Object.entries(COLUMNS))
    expectClose(
      actual.map((own) => own[ours]),
      expected.map((own) => own[theirs]),
      1e-6,
    );
}

describe.skipIf(!hasShared)('R’s MRTAnalysis', () => {
  test('gives eight models', () => expect(MODELS).toHaveLength(8));

  test.each(MODELS)('agrees on $name, with and without the correction', async (model) => {
    const { effect: effects, control, effect_se_uncorrected } = model.recomputed;
    const found = await effect(join(FOLDER, model.data), optionsOf(model));
    expectTerms(found.effects, effects);
    expectTerms(found.controls, control);
    expect(found.df).toBe(effects[0].df ?? effects[0].df2);
    const plain = await effect(join(FOLDER, model.data), { ...optionsOf(model), correction: 'never' });
    expectClose(
      plain.effects.map(({ se }) => se),
      effect_se_uncorrected,
      1e-6,
    );
  });

  test.each(['test_wcls', 'test_emee2'])('agrees with the command on %s', async (name) => {
    const model = MODELS.find((own) => own.name === name);
    const flags = Object.entries(optionsOf(model)).flatMap(([flag, value]) => [`--${flag}`, String(value)]);
    const { stdout } = await unlit('effect', join(FOLDER, model.data), '--json', ...flags);
    expectTerms(JSON.parse(stdout).effects, model.recomputed.effect);
  });
});
