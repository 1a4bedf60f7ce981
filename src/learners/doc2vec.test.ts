import { expect, test } from 'vitest';
import { Random } from '../core/random.ts';
import { doc2vecReader, fitDoc2Vec } from './doc2vec.ts';
import { dot } from './matrix.ts';

test('documents of one topic get alike vectors, even with no word in common', () => {
  const random = new Random(1);
  const about = (topic) => new Int32Array(30).map(() => 100 * topic + random.below(100));
  const model = fitDoc2Vec(
    Array.from({ length: 120 }, (_, i) => about(i % 3)),
    300,
    20,
    random,
  );
  const vectorOf = doc2vecReader(model);
  const run = (first) => new Int32Array(30).map((_, i) => first + i);
  const cosine = (a, b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
  expect(cosine(vectorOf(run(0)), vectorOf(run(50)))).toBeGreaterThan(0.9);
  expect(cosine(vectorOf(run(0)), vectorOf(run(150)))).toBeLessThan(0.5);
  expect(vectorOf(run(0))).toEqual(doc2vecReader(JSON.parse(JSON.stringify(model)))(run(0)));
});
