import { clamp, logit } from '../../core/numbers.ts';
import { STATUSES } from '../../core/records.ts';
import { type Chances, statusAt } from './chances.ts';
import type { Batch, Community } from './community.ts';
import { tokensAt } from './post-tokens.ts';
import { bare, byWord, isWord } from './text/tokens.ts';

export interface Driver {
  word: string;
  /** How far the log-odds of the post's status fall without this word. */
  weight: number;
}

const WORDS_TRIED = 16;
const WORDS_SHOWN = 5;
const LEAST_WEIGHT = 0.01;
const VARIANTS_PER_BATCH = 1024;

function logOdds(chance: number): number {
  return logit(clamp(chance, 1e-13, 1 - 1e-13));
}

/**
 * For each post, the words that did most for its status. Each is found by scoring the post without it,
 * which is true to any model. Of a long post only the most `telling` words are tried.
 */
export async function explain(
  { words, tokens, order }: Community,
  chances: Chances,
  telling: readonly string[],
  score: (batch: Batch) => Promise<Chances>,
  onProgress?: (share: number) => void,
): Promise<Driver[][]> {
  const ranks = new Map(telling.map((word, rank) => [word, rank]));
  const rankOf = byWord(words, (word) => (isWord(word) ? (ranks.get(bare(word)) ?? telling.length) : -1));
  const drivers = Array.from(order, (): Driver[] => []);
  let variants: { row: number; word: number }[] = [];
  for (const [done, row] of order.entries()) {
    const own = [...new Set(tokensAt(tokens, row))]
      .filter((word) => rankOf(word) >= 0)
      .sort((a, b) => rankOf(a) - rankOf(b));
    variants.push(...own.slice(0, WORDS_TRIED).map((word) => ({ row, word })));
    if (variants.length < VARIANTS_PER_BATCH && done < order.length - 1) continue;
    const without = await score({
      rows: Int32Array.from(variants, (variant) => variant.row),
      tokens: variants.map((variant) =>
        tokensAt(tokens, variant.row).filter((token) => token !== variant.word),
      ),
    });
    variants.forEach((variant, i) => {
      const status = STATUSES.indexOf(statusAt(chances, variant.row));
      const weight = logOdds(chances[status][variant.row]) - logOdds(without[status][i]);
      if (weight < LEAST_WEIGHT) return;
      const found = [...drivers[variant.row], { word: words[variant.word], weight }];
      drivers[variant.row] = found.sort((a, b) => b.weight - a.weight).slice(0, WORDS_SHOWN);
    });
    variants = [];
    onProgress?.((done + 1) / order.length);
  }
  return drivers;
}
