// Paragraph vectors as a distributed bag of words (Le and Mikolov, 2014), with negative sampling and
// the thinning of frequent words of Mikolov et al. (2013).
import { range, sigmoid, sum } from '../core/numbers.ts';
import { type Random, scramble } from '../core/random.ts';

export interface Doc2Vec {
  dimensions: number;
  /** How often each word occurred in training. */
  counts: number[];
  /** Each word's output vector in turn. */
  vectors: number[];
}

const EPOCHS = 10;
const NEGATIVES = 5;
const RATE = 0.1;
const FREQUENT = 1e-3;
const NOISE_SLOTS = 2 ** 18;

class Trainer {
  readonly vectors: Float32Array;
  readonly #dimensions: number;
  readonly #keepChance: Float64Array;
  readonly #noise: Int32Array;
  readonly #change: Float64Array;
  /** A scrambled counter is the quickest source of the tens of millions of draws needed. */
  draws = 0;

  constructor(dimensions: number, counts: readonly number[], vectors: Float32Array) {
    const frequent = FREQUENT * sum(counts);
    let total = 0;
    const cumulative = counts.map((count) => {
      total += count ** 0.75;
      return total;
    });
    this.vectors = vectors;
    this.#dimensions = dimensions;
    this.#keepChance = Float64Array.from(counts, (count) => Math.sqrt(frequent / count) + frequent / count);
    this.#noise = new Int32Array(NOISE_SLOTS);
    for (let slot = 0, word = 0; slot < NOISE_SLOTS; slot++) {
      while (cumulative[word] < (total * (slot + 0.5)) / NOISE_SLOTS) word++;
      this.#noise[slot] = word;
    }
    this.#change = new Float64Array(dimensions);
  }

  #draw(): number {
    this.draws = (this.draws + 1) | 0;
    return scramble(this.draws);
  }

  /** One pass over a document's words, which moves its vector and, if `learns`, those of the words. */
  pass(words: Int32Array, own: Float64Array, rate: number, learns: boolean): void {
    const [vectors, change, size] = [this.vectors, this.#change, this.#dimensions];
    for (const word of words) {
      if (this.#draw() / 2 ** 32 >= this.#keepChance[word]) continue;
      change.fill(0);
      for (let sample = 0; sample <= NEGATIVES; sample++) {
        const target = sample === 0 ? word : this.#noise[this.#draw() % NOISE_SLOTS];
        if (sample > 0 && target === word) continue;
        const start = target * size;
        let even = 0;
        let odd = 0;
        for (let i = 0; i < size; i += 2) {
          even += own[i] * vectors[start + i];
          odd += own[i + 1] * vectors[start + i + 1];
        }
        const step = rate * (Number(sample === 0) - sigmoid(even + odd));
        if (learns) {
          for (let i = 0; i < size; i++) {
            const value = vectors[start + i];
            change[i] += step * value;
            vectors[start + i] = value + step * own[i];
          }
        } else for (let i = 0; i < size; i++) change[i] += step * vectors[start + i];
      }
      for (let i = 0; i < size; i++) own[i] += change[i];
    }
  }
}

/** `documents` are lists of word numbers below `words`. `dimensions` must be even. */
export function fitDoc2Vec(
  documents: readonly Int32Array[],
  words: number,
  dimensions: number,
  random: Random,
): Doc2Vec {
  const counts = Array<number>(words).fill(0);
  for (const document of documents) for (const word of document) counts[word]++;
  const trainer = new Trainer(dimensions, counts, new Float32Array(words * dimensions));
  trainer.draws = random.below(2 ** 31);
  const own = documents.map(() => new Float64Array(dimensions).map(() => random.uniform(-1, 1) / dimensions));
  const order = range(documents.length);
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    random.shuffle(order).forEach((index, done) => {
      const rate = RATE * (1 - (epoch + done / order.length) / EPOCHS);
      trainer.pass(documents[index], own[index], rate, true);
    });
  }
  // Four decimals keep a saved model small, and lie far below the noise of sampling.
  return {
    dimensions,
    counts,
    vectors: Array.from(trainer.vectors, (value) => Math.round(value * 1e4) / 1e4),
  };
}

/** Infers a document's vector. The same words always give the same one. */
export function doc2vecReader({ dimensions, counts, vectors }: Doc2Vec): (words: Int32Array) => Float64Array {
  const trainer = new Trainer(dimensions, counts, Float32Array.from(vectors));
  return (words) => {
    const own = new Float64Array(dimensions);
    trainer.draws = 0;
    for (let epoch = 0; epoch < EPOCHS; epoch++) trainer.pass(words, own, RATE * (1 - epoch / EPOCHS), false);
    return own;
  };
}
