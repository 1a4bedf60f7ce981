import { test } from 'vitest';
import { expectClose } from '../../e2e/support/numbers.ts';
import { Random } from '../core/random.ts';
import { loadRuntime } from '../neural/runtime.node.ts';
import expected from './fixtures/projection.json' with { type: 'json' };
import { columnOf } from './matrix.ts';
import { fitProjection, project } from './projection.ts';

test('the leading components span scikit-learn’s, also when more are asked for than exist', async () => {
  const data = () => ({ rows: 40, columns: 8, values: Float32Array.from(expected.x.flat()) });
  const projection = await fitProjection(data(), 12, new Random(1), loadRuntime());
  const scores = { rows: 40, columns: 12, values: await project(data(), projection, loadRuntime()) };
  const lengths = columnOf(scores, 0).map((first, row) => Math.hypot(first, scores.values[row * 12 + 1]));
  expectClose(
    lengths,
    expected.scores.map((row) => Math.hypot(...row)),
    1e-3,
  );
  expectClose(columnOf(scores, 11), Array(40).fill(0), 0.01);
});
