import { clamp } from '../core/numbers.ts';
import type { Random } from '../core/random.ts';

export const SCENE_SIDE = 96;

type Colour = [red: number, green: number, blue: number];

interface Scene {
  outside: boolean;
  permitted: boolean;
  above: Colour;
  below: Colour;
  /** What stands in it: its colour, whether it is round, how many, and its size as a share of the side. */
  things: { colour: Colour; round: boolean; count: number; width: number; height: number };
}

export const SCENES = {
  garden: {
    outside: true,
    permitted: true,
    above: [140, 190, 240],
    below: [70, 150, 60],
    things: { colour: [30, 100, 40], round: true, count: 4, width: 0.25, height: 0.3 },
  },
  street: {
    outside: true,
    permitted: true,
    above: [170, 200, 230],
    below: [90, 90, 95],
    things: { colour: [150, 80, 60], round: false, count: 5, width: 0.14, height: 0.5 },
  },
  playground: {
    outside: true,
    permitted: false,
    above: [140, 190, 240],
    below: [220, 200, 140],
    things: { colour: [230, 60, 50], round: false, count: 6, width: 0.04, height: 0.35 },
  },
  kitchen: {
    outside: false,
    permitted: true,
    above: [235, 225, 200],
    below: [150, 110, 70],
    things: { colour: [250, 250, 250], round: false, count: 3, width: 0.28, height: 0.22 },
  },
  office: {
    outside: false,
    permitted: false,
    above: [215, 215, 220],
    below: [80, 90, 120],
    things: { colour: [20, 20, 25], round: false, count: 4, width: 0.18, height: 0.12 },
  },
  cafe: {
    outside: false,
    permitted: false,
    above: [110, 60, 40],
    below: [60, 40, 30],
    things: { colour: [250, 210, 110], round: true, count: 7, width: 0.1, height: 0.1 },
  },
} satisfies Record<string, Scene>;

export type Place = keyof typeof SCENES;

/** A simple picture of the place, as interleaved RGB bytes. */
export function drawScene(place: Place, random: Random): Uint8Array {
  const { above, below, things } = SCENES[place];
  const light = random.uniform(0.7, 1.15);
  const lit = (colour: Colour): number[] =>
    colour.map((value) => clamp(light * value + random.normal(0, 14), 0, 255));
  const [sky, ground] = [lit(above), lit(below)];
  const horizon = random.uniform(0.45, 0.7);
  const shapes = Array.from({ length: things.count }, () => ({
    colour: lit(things.colour),
    x: random.uniform(),
    y: horizon + random.uniform(-0.3, 0.1),
    size: random.uniform(0.35, 0.65),
  }));
  const pixels = new Uint8Array(3 * SCENE_SIDE ** 2);
  for (let pixel = 0; pixel < SCENE_SIDE ** 2; pixel++) {
    const x = (pixel % SCENE_SIDE) / SCENE_SIDE;
    const y = pixel / SCENE_SIDE ** 2;
    let colour = y < horizon ? sky : ground;
    for (const shape of shapes) {
      const across = ((x - shape.x) / things.width) ** 2;
      const down = ((y - shape.y) / things.height) ** 2;
      if ((things.round ? across + down : Math.max(across, down)) < shape.size ** 2) colour = shape.colour;
    }
    for (let channel = 0; channel < 3; channel++) pixels[3 * pixel + channel] = colour[channel];
  }
  return pixels;
}
