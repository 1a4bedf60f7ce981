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
  const without = new Float32Array(cells.length);
  for (let cell = 0, at = 0; cell < count; cell++)
    for (let feature = 0; feature < features.length; feature++)
      without[at++] = (count * features[feature] - cells[feature * count + cell]) / (count - 1);
  const repeated = new Float32Array(count * context.length).map((_, i) => context[i % context.length]);
  const scores = (await head.run({ features: without, context: repeated })).output;
  return new Float32Array(count).map(
    (_, cell) => seen.output[output] - scores[cell * seen.output.length + output],
  );
}

/** RGBA for each cell: red where positive, blue where negative. The strongest is fully tinted if it reaches `least`. */
export function tintOf(heat: Float32Array, least: number): Uint8Array {
  const strongest = Math.max(least, ...heat.map(Math.abs));
  return Uint8Array.from(
    [...heat].flatMap((value) => [
      ...(value > 0 ? [255, 40, 0] : [0, 110, 255]),
      (170 * Math.abs(value)) / strongest,
    ]),
  );
}
