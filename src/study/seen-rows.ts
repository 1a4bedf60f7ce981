import { scramble } from '../core/random.ts';

const FIRST_SLOTS = 2 ** 10;
/** Half of them are used, at 8 bytes each. */
const MOST_SLOTS = 2 ** 23;

/**
 * Tells repeated rows by a hash of 64 bits: give it a row's cells, and then ask `isNew`.
 * After four million rows it forgets them, so that its memory is bounded.
 */
export class SeenRows {
  repeats = 0;
  #slots = new Int32Array(2 * FIRST_SLOTS);
  #size = 0;
  #low = 1;
  #high = 1;

  addWord(word: number): void {
    const low = Math.imul(this.#low ^ word, 0x9e3779b1);
    const high = Math.imul(this.#high + word, 0x85ebca6b);
    this.#low = low ^ (low >>> 15);
    this.#high = high ^ (high >>> 13);
  }

  addText(text: string): void {
    for (let at = 0; at < text.length; at++) this.addWord(text.charCodeAt(at));
    this.addWord(-1);
  }

  isNew(): boolean {
    // No hash is 0, which marks a free slot.
    const isNew = this.#insert(this.#low | 1, scramble(this.#high) | 0);
    this.#low = this.#high = 1;
    if (!isNew) this.repeats++;
    else if (4 * this.#size > this.#slots.length) this.#makeRoom();
    return isNew;
  }

  #insert(low: number, high: number): boolean {
    const slots = this.#slots;
    const last = slots.length - 2;
    let at = high & last;
    for (; slots[at] !== 0; at = (at + 2) & last)
      if (slots[at] === low && slots[at + 1] === high) return false;
    slots[at] = low;
    slots[at + 1] = high;
    this.#size++;
    return true;
  }

  #makeRoom(): void {
    const full = this.#slots;
    this.#size = 0;
    if (full.length >= 2 * MOST_SLOTS) full.fill(0);
    else {
      this.#slots = new Int32Array(2 * full.length);
      for (let at = 0; at < full.length; at += 2) if (full[at] !== 0) this.#insert(full[at], full[at + 1]);
    }
  }
}
