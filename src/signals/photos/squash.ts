// The scaling that sharp does for the CLI, for a browser: a canvas's own gives other features.
import { clamp, sum } from '../../core/numbers.ts';

/** Interleaved RGBA bytes, as a canvas has them. Alpha is ignored. */
export interface Picture {
  width: number;
  height: number;
  data: Uint8ClampedArray;
}

/** One output row is this weighted sum of the rows from `first` on. */
interface Taps {
  first: number;
  weights: number[];
}

/** Like sharp, the kernel is placed to 1/64 of a pixel and has weights of 12 bits. A network can tell. */
const PLACES = 64;
const WEIGHT_LEVELS = 4096;
/** A clamped array rounds halves to even, and sharp upwards. */
const HALVES_UP = 1e-6;

/** The side of the blocks that sharp has a JPEG's decoder merge into one pixel, before any scaling. */
export function jpegBlock({ width, height }: Omit<Picture, 'data'>, side: number): number {
  const shrink = Math.floor(Math.min(width, height) / side);
  return [8, 4, 2].find((block) => shrink > block) ?? 1;
}

/** The mean of each whole block. Part of a block at an edge is dropped. */
export function mergeBlocks(picture: Picture, block: number): Picture {
  if (block === 1) return picture;
  const [width, height] = [picture.width, picture.height].map((length) => Math.floor(length / block));
  const data = new Uint8ClampedArray(4 * width * height);
  for (let y = 0; y < height; y++) {
    for (let i = 0; i < 4 * width; i++) {
      if (i % 4 === 3) continue;
      const corner = 4 * block * (y * picture.width + (i >> 2)) + (i % 4);
      let total = 0;
      for (let down = 0; down < block; down++)
        for (let across = 0; across < block; across++)
          total += picture.data[corner + 4 * (down * picture.width + across)];
      data[4 * y * width + i] = total / block ** 2;
    }
  }
  return { width, height, data };
}

function catmullRom(distance: number): number {
  const d = Math.abs(distance);
  return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : d < 2 ? ((2.5 - 0.5 * d) * d - 4) * d + 2 : 0;
}

/** For output row `at`, where each stands for `step` input rows. */
function cubicTaps(at: number, step: number): Taps {
  const stretch = Math.max(1, step);
  const centre = Math.round(PLACES * ((step < 1 ? at : at + 0.5) * step - 0.5)) / PLACES;
  const first = Math.ceil(centre - 2 * stretch);
  const weights = Array.from({ length: Math.ceil(4 * stretch) }, (_, i) =>
    catmullRom((first + i - centre) / stretch),
  );
  const total = sum(weights);
  return {
    first,
    weights: weights.map((weight) => Math.trunc((WEIGHT_LEVELS * weight) / total) / WEIGHT_LEVELS),
  };
}

type Axis = 'height' | 'width';

/** The picture, opaque, with `count` rows or columns. Those beyond an edge repeat it. */
function mix(picture: Picture, axis: Axis, count: number, tapsOf: (at: number) => Taps): Picture {
  const { width, height, data } = picture;
  const size = { width, height, [axis]: count };
  const mixed = new Uint8ClampedArray(4 * size.width * size.height).fill(255);
  const [lines, along, across, mixedAlong, mixedAcross] =
    axis === 'height' ? [width, 4 * width, 4, 4 * width, 4] : [height, 4, 4 * width, 4, 4 * count];
  for (let at = 0; at < count; at++) {
    const { first, weights } = tapsOf(at);
    const places = weights.map((_, tap) => along * clamp(first + tap, 0, picture[axis] - 1));
    for (let line = 0; line < lines; line++) {
      let red = HALVES_UP;
      let green = HALVES_UP;
      let blue = HALVES_UP;
      for (let tap = 0; tap < weights.length; tap++) {
        const from = line * across + places[tap];
        red += weights[tap] * data[from];
        green += weights[tap] * data[from + 1];
        blue += weights[tap] * data[from + 2];
      }
      const to = at * mixedAlong + line * mixedAcross;
      mixed[to] = red;
      mixed[to + 1] = green;
      mixed[to + 2] = blue;
    }
  }
  return { ...size, data: mixed };
}

/** Plain means do the first part of a large reduction, and leave the cubic kernel a factor of 2 or more. */
function scaled(picture: Picture, axis: Axis, side: number): Picture {
  const box = Math.max(1, Math.floor(picture[axis] / side / 2));
  const weights = new Array(box).fill(1 / box);
  const boxed =
    box > 1
      ? mix(picture, axis, Math.ceil(picture[axis] / box), (at) => ({ first: at * box, weights }))
      : picture;
  return mix(boxed, axis, side, (at) => cubicTaps(at, picture[axis] / box / side));
}

export function squash(picture: Picture, side: number): Picture {
  return scaled(scaled(picture, 'height', side), 'width', side);
}
