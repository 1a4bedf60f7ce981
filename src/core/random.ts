import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';

/** Scatters the bits of a 32-bit integer, one to one (the finaliser of MurmurHash3). */
export function scramble(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return (second ^ (second >>> 16)) >>> 0;
}

/** A seed for one named use, so that no result depends on the order in which work is done. */
export function deriveSeed(seed: number, ...path: (string | number)[]): number {
  let derived = scramble(seed);
  for (const character of path.join('/')) {
    derived = scramble(derived + 0x9e3779b9 + character.charCodeAt(0));
  }
  return derived;
}

export class Random {
  readonly #generator: ReturnType<typeof xoroshiro128plusFromState>;

  constructor(seed: number, ...path: (string | number)[]) {
    const state = [0, 1, 2, 3].map((word) => deriveSeed(seed, ...path, word) | 0);
    this.#generator = xoroshiro128plusFromState(state);
  }

  uniform(low = 0, high = 1): number {
    return low + (high - low) * uniformFloat64(this.#generator);
  }

  /** A whole number from 0 up to, but not including, `count`. */
  below(count: number): number {
    return Math.floor(this.uniform() * count);
  }

  chance(probability: number): boolean {
    return this.uniform() < probability;
  }

  /** With a mean of 1. */
  exponential(): number {
    return -Math.log(1 - this.uniform());
  }

  normal(mean = 0, deviation = 1): number {
    const radius = Math.sqrt(2 * this.exponential());
    return mean + deviation * radius * Math.cos(2 * Math.PI * this.uniform());
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  /** Shuffles in place. */
  shuffle<T extends { length: number; [index: number]: unknown }>(items: T): T {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      const held = items[last];
      items[last] = items[other];
      items[other] = held;
    }
    return items;
  }
}
