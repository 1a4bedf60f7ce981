import type { Session, Values } from '../../neural/runtime.ts';

/**
 * For each cell of the photo's grid, how much one output's log-odds falls when that cell is left
 * out of the features. `seen` is the whole model's result for one photo.
 */
export async function heatOf(
  seen: Values,
  context: Float32Array,
  output: number,
  head: Session,
): Promise<Float32Array> {
  const { features, cells } = seen;
  const count = cells.length / features.length;
  const without = new Float32Array(cells.length).map((_, i) => {
    const [cell, feature] = [Math.floor(i / features.length), i % features.length];
    return (count * features[feature] - cells[feature * count + cell]) / (count - 1);
  });
  const repeated = new Float32Array(count * context.length).map((_, i) => context[i % context.length]);
  const scores = (await head.run({ features: without, context: repeated })).output;
  return new Float32Array(count).map(
    (_, cell) => seen.output[output] - scores[cell * seen.output.length + output],
  );
}
