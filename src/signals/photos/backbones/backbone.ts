import type { Tensor } from '../../../neural/graph.ts';
import type { Context } from '../../../neural/network.ts';

/** Photos are squashed to this square, with no crop. */
export const SIDE = 224;

/** A network's input is (value / 255 − mean) / deviation, for red, green and blue. */
export interface PixelScale {
  mean: number[];
  deviation: number[];
}

export interface Seen {
  /** [batch, features]. */
  features: Tensor;
  /** [batch, features, cells] over a square grid, row by row. Its mean over cells is `features`. */
  cells: Tensor;
}

export interface Backbone {
  scale: PixelScale;
  /** How many blocks can be fine-tuned. */
  blocks: number;
  /** `pixels` is [batch, 3, 224, 224]. The last `tuned` blocks become parameters of `context`. */
  see(context: Context, pixels: Tensor, tuned: number): Seen;
}

/** From 224 × 224 interleaved RGB bytes to a network's input, written at `at`. */
export function writePixels(
  rgb: Uint8Array,
  { mean, deviation }: PixelScale,
  into: Float32Array,
  at = 0,
): void {
  const area = SIDE * SIDE;
  for (let channel = 0; channel < 3; channel++) {
    const levels = new Float32Array(256).map(
      (_, value) => (value / 255 - mean[channel]) / deviation[channel],
    );
    const start = at + channel * area;
    for (let pixel = 0; pixel < area; pixel++) into[start + pixel] = levels[rgb[3 * pixel + channel]];
  }
}
