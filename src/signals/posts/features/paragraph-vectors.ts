import { z } from 'zod';
import { doc2vecReader, fitDoc2Vec } from '../../../learners/doc2vec.ts';
import { fromDense } from '../../../learners/sparse/rows.ts';
import { tokensAt } from '../post-tokens.ts';
import { Terms, WORDS } from '../text/terms.ts';
import { featureSet } from './set.ts';
import { vocabularyOf } from './vocabulary.ts';

export const USUAL_DIMENSIONS = 200;
const MOST_WORDS = 1000;

/** The paper's set 2. Training posts have their vectors inferred too, so that they look like new ones. */
export const doc2vec = featureSet({
  saved: z.object({
    vocabulary: z.array(z.string()),
    dimensions: z.int().min(2),
    counts: z.array(z.number()),
    vectors: z.array(z.number()),
  }),
  fit({ community, train, minAuthors, dimensions = USUAL_DIMENSIONS, random }) {
    const { terms: vocabulary } = vocabularyOf(community, train, WORDS, Math.max(2, minAuthors));
    const words = new Terms(community.words, WORDS, { vocabulary });
    const documents = Array.from(train, (row) =>
      words.sequence(tokensAt(community.tokens, row)).subarray(0, MOST_WORDS),
    );
    return { vocabulary, ...fitDoc2Vec(documents, vocabulary.length, dimensions, random) };
  },
  open({ vocabulary, ...model }, community) {
    const words = new Terms(community.words, WORDS, { vocabulary });
    const vectorOf = doc2vecReader(model);
    return (batch) =>
      fromDense(
        batch.tokens.map((tokens) => vectorOf(words.sequence(tokens).subarray(0, MOST_WORDS))),
        model.dimensions,
      );
  },
});
