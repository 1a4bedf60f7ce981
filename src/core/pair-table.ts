import { scramble } from './random.ts';

const SLOT = 3;

/** A map from two 32-bit integers to a whole number, several times as quick as a `Map` of either. */
export class PairTable {
  /** Each slot holds the two keys and the value plus 1, so that 0 means empty. */
  #slots = new Int32Array(SLOT * 1024);
  #mask = 1023;
  #size = 0;

  #find(a: number, b: number): number {
    const slots = this.#slots;
    for (let slot = scramble(a + Math.imul(b, 0x9e3779b1)) & this.#mask; ; slot = (slot + 1) & this.#mask) {
      const at = SLOT * slot;
      if (slots[at + 2] === 0 || (slots[at] === a && slots[at + 1] === b)) return at;
    }
  }

  /** −1 where there is none. */
  get(a: number, b: number): number {
    return this.#slots[this.#find(a, b) + 2] - 1;
  }

  /** The pair must be new. */
  add(a: number, b: number, value: number): void {
    const at = this.#find(a, b);
    this.#slots[at] = a;
    this.#slots[at + 1] = b;
    this.#slots[at + 2] = value + 1;
    if (2 * ++this.#size <= this.#mask) return;
    const old = this.#slots;
    [this.#slots, this.#mask, this.#size] = [new Int32Array(2 * old.length), 2 * this.#mask + 1, 0];
    for (let i = 0; i < old.length; i += SLOT)
      if (old[i + 2] !== 0) this.add(old[i], old[i + 1], old[i + 2] - 1);
  }
}
