import { sum } from '../../core/numbers.ts';

export interface Agreement {
  posts: number;
  /** The share on which the coders agreed. */
  observed: number | null;
  /** Null where it is undefined: with no posts, or if both coders only ever gave one and the same label. */
  kappa: number | null;
  /** 95%, from the large-sample variance of Fleiss, Cohen and Everitt (1969). */
  interval: [number, number] | null;
}

/** Cohen's kappa. `table[i][j]` counts the posts that one coder gave label i and the other label j. */
export function agreementOf(table: readonly (readonly number[])[]): Agreement {
  const posts = sum(table.flat());
  const shares = table.map((row) => row.map((count) => count / posts));
  const rows = shares.map(sum);
  const columns = shares.map((_, j) => sum(shares.map((row) => row[j])));
  const observed = sum(shares.map((row, i) => row[i]));
  const expected = sum(rows.map((share, i) => share * columns[i]));
  if (!(expected < 1)) return { posts, observed: posts > 0 ? observed : null, kappa: null, interval: null };
  const kappa = (observed - expected) / (1 - expected);
  const squares = shares.flatMap((row, i) =>
    row.map((share, j) => share * (Number(i === j) - (columns[i] + rows[j]) * (1 - kappa)) ** 2),
  );
  const spread = Math.max(0, sum(squares) - (kappa - expected * (1 - kappa)) ** 2);
  const margin = (1.959964 * Math.sqrt(spread / posts)) / (1 - expected);
  return { posts, observed, kappa, interval: [Math.max(-1, kappa - margin), Math.min(1, kappa + margin)] };
}
