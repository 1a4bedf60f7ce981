import { Tokenizer } from '@huggingface/tokenizers';
import type { Session, Values } from '../../../neural/runtime.ts';
import { byWord } from '../text/tokens.ts';
import { OUTPUTS, ROW } from './bert.ts';

/** A long story often ends in the present, so this many pieces are taken from its end. */
const TAIL = 40;

/** From a post's tokens to its word pieces, between the encoder's two marks. */
export function pieceReader(
  tokenizerJson: object,
  words: readonly string[],
): (tokens: Int32Array) => number[] {
  const tokenizer = new Tokenizer(tokenizerJson, {});
  const [open, close] = tokenizer.encode('').ids;
  const piecesOf = byWord(words, (word) => tokenizer.encode(word, { add_special_tokens: false }).ids);
  return (tokens) => {
    const ends =
      tokens.length > 2 * ROW ? [...tokens.subarray(0, ROW), ...tokens.subarray(-ROW)] : [...tokens];
    const pieces = [open, ...ends.flatMap((token) => piecesOf(token)), close];
    return pieces.length > ROW ? [...pieces.slice(0, ROW - TAIL), ...pieces.slice(-TAIL)] : pieces;
  };
}

const OPEN_ROWS = 32;
const ROWS_PER_RUN = 4;

/** Puts each post, in turn, into the first of the latest rows that has room. */
export function pack(posts: Iterable<number>, pieces: readonly number[][]): number[][] {
  const rows: number[][] = [];
  const room: number[] = [];
  for (const post of posts) {
    let row = Math.max(0, rows.length - OPEN_ROWS);
    while (row < rows.length && room[row] < pieces[post].length) row++;
    rows[row] ??= [];
    rows[row].push(post);
    room[row] = (room[row] ?? ROW) - pieces[post].length;
  }
  return rows;
}

/** The network's inputs, and for each post where its outputs start. */
export function inputsFor(
  rows: readonly number[][],
  pieces: readonly number[][],
): [Values, Map<number, number>] {
  const [tokens, positions, posts] = [0, 1, 2].map(() => new Float32Array(rows.length * ROW));
  const starts = new Map<number, number>();
  rows.forEach((row, index) => {
    let at = index * ROW;
    row.forEach((post, slot) => {
      starts.set(post, at * OUTPUTS);
      pieces[post].forEach((piece, position) => {
        [tokens[at], positions[at], posts[at]] = [piece, position, slot + 1];
        at++;
      });
    });
  });
  return [{ tokens, positions, posts }, starts];
}

/** Log-odds, by output and then by post. */
export async function encode(session: Session, pieces: readonly number[][]): Promise<Float64Array[]> {
  const logOdds = Array.from({ length: OUTPUTS }, () => new Float64Array(pieces.length));
  const rows = pack(pieces.keys(), pieces);
  for (let first = 0; first < rows.length; first += ROWS_PER_RUN) {
    const [inputs, starts] = inputsFor(rows.slice(first, first + ROWS_PER_RUN), pieces);
    const { output } = await session.run(inputs);
    for (const [post, start] of starts)
      for (const [head, own] of logOdds.entries()) own[post] = output[start + head];
  }
  return logOdds;
}
