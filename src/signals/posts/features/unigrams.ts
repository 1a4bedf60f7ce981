import { z } from 'zod';
import { RowsBuilder } from '../../../learners/sparse/rows.ts';
import { STEMS, Terms } from '../text/terms.ts';
import { featureSet } from './set.ts';
import { vocabularyOf } from './vocabulary.ts';

/** The paper's set 1: counts of stems, without stop words. */
export const unigrams = featureSet({
  saved: z.array(z.string()),
  fit: ({ community, train, minAuthors }) => vocabularyOf(community, train, STEMS, minAuthors).terms,
  open(vocabulary, { words }) {
    const stems = new Terms(words, STEMS, { vocabulary });
    return (batch) => {
      const builder = new RowsBuilder();
      for (const tokens of batch.tokens) {
        const { size, terms, counts } = stems.count(tokens);
        for (let i = 0; i < size; i++) builder.add(terms[i], counts[terms[i]]);
        builder.endRow();
      }
      return builder.finish(vocabulary.length);
    };
  },
});
