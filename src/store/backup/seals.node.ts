import { createHash } from 'node:crypto';
import type { Seal } from './format.ts';

/** Counts and hashes what passes. */
export class Sealer {
  readonly #hash = createHash('sha256');
  #count = 0;

  /** Returns them as they are written. */
  addLines(lines: readonly string[]): string {
    const text = `${lines.join('\n')}\n`;
    this.#hash.update(text);
    this.#count += lines.length;
    return text;
  }

  addBytes(bytes: Uint8Array): void {
    this.#hash.update(bytes);
    this.#count += bytes.length;
  }

  seal(): Seal {
    return { count: this.#count, sha256: this.#hash.copy().digest('hex') };
  }

  matches({ count, sha256 }: Seal): boolean {
    return count === this.#count && sha256 === this.seal().sha256;
  }
}
