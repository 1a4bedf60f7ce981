import { test } from 'vitest';
import { expectClose } from '../../e2e/support/numbers.ts';
import { Random } from '../core/random.ts';
import { loadRuntime } from '../neural/runtime.node.ts';
import expected from './fixtures/projection.json' with { type: 'json' };
import { columnOf } from './matrix.ts';
import { fitProjection, project } from './projection.ts';

test('components match scikit-learn’s up to sign, also when more are asked for than exist', async () => {
  const data = () => ({ rows: 40, columns: 8, values: Float32Array.from(expected.x.flat()) });
  const projection = await fitProjection(data(), 12, new Random(1), loadRuntime());
  const scores = { rows: 40, columns: 12, values: await project(data(), projection, loadRuntime()) };
  for (const j of [0, 1])
    expectClose(
      columnOf(scores, j).map(Math.abs),
      expected.scores.map((row) => Math.abs(row[j])),
      0.01,
    );
  expectClose(columnOf(scores, 11), Array(40).fill(0), 0.01);
});
