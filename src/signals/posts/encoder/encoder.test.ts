import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ROOT } from '../../../../e2e/support/files.ts';
import { expectClose } from '../../../../e2e/support/numbers.ts';
import { Random } from '../../../core/random.ts';
import { loadRuntime } from '../../../neural/runtime.node.ts';
import { Dictionary } from '../text/tokens.ts';
import { ROW } from './bert.ts';
import { fineTune } from './fine-tune.ts';
import reference from './fixtures/transformers.json' with { type: 'json' };
import { loadEncoder } from './load.node.ts';
import { encode, pack, pieceReader } from './packing.ts';

test('fine-tuning posts that share a row ends where PyTorch does with each on its own', async () => {
  const { texts, unseen, targets, steps, rate, logOdds } = reference;
  const encoder = await loadEncoder(join(ROOT, 'e2e/fixtures/tiny-bert'));
  const dictionary = new Dictionary();
  const tokens = [...texts, ...unseen].map((text) => Int32Array.from(dictionary.tokenise('', text)));
  const pieces = tokens.map(pieceReader(encoder.tokenizer, dictionary.words));
  const runtime = loadRuntime();
  const onnx = await fineTune(
    encoder,
    { pieces: pieces.slice(0, texts.length), targets },
    { epochs: steps, batch: 1, learningRate: rate },
    { runtime, random: new Random(1), onProgress: () => {} },
  );
  const scores = await encode(await runtime.open(onnx), pieces);
  expect(logOdds[0][0] - logOdds[0][1]).toBeGreaterThan(0.2);
  for (const head of [0, 1]) expectClose(scores[head], logOdds[head], 2e-3);
});

test('packing keeps every post once, and overfills no row', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 2, max: ROW }), { maxLength: 200, size: 'max' }), (lengths) => {
      const rows = pack(
        lengths.keys(),
        lengths.map((length) => Array(length)),
      );
      expect(rows.flat().sort((a, b) => a - b)).toEqual([...lengths.keys()]);
      for (const row of rows)
        expect(row.reduce((total, post) => total + lengths[post], 0)).toBeLessThanOrEqual(ROW);
    }),
    { seed: 1, numRuns: 30 },
  );
});
