import type { Rows } from '../../core/numbers.ts';
import type { Forum } from '../../study/forum.ts';
import { type PostTokens, tokensAt } from './post-tokens.ts';
import type { Lexicon } from './text/lexicon.ts';
import type { Threads } from './threads.ts';

/** A forum with its text as numbers. It is plain data, so that it can be sent to a worker. */
export interface Community extends Forum, Threads {
  /** What each token's number stands for. */
  words: string[];
  tokens: PostTokens;
  lexicon: Lexicon;
}

/**
 * Some posts, in the community's `order`, which keeps work on neighbours linear. A post may come several
 * times with altered tokens.
 */
export interface Batch {
  rows: Rows;
  tokens: Int32Array[];
}

export function batchOf({ tokens }: Community, rows: Rows): Batch {
  return { rows, tokens: Array.from(rows, (row) => tokensAt(tokens, row)) };
}
