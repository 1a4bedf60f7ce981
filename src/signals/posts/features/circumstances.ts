import { sideBySide } from '../../../learners/sparse/rows.ts';
import { author } from './author.ts';
import { neighbours } from './neighbours.ts';
import { featureSet } from './set.ts';
import { thread } from './thread.ts';

const WEIGHT = 0.1;

/** The paper's sets 4 and 5 on a logarithmic scale, which suits a linear model. */
export const circumstances = featureSet({
  saved: neighbours.saved,
  fit: neighbours.fit,
  open(saved, community) {
    const parts = [
      author.open(null, community),
      thread.open(null, community),
      neighbours.open(saved, community),
    ];
    return (batch) => {
      const rows = sideBySide(parts.map((extract) => extract(batch)));
      const { values } = rows;
      for (let at = 0; at < values.length; at++) values[at] = WEIGHT * Math.log1p(values[at]);
      return rows;
    };
  },
});
