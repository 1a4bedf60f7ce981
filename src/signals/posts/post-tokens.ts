/**
 * Every post's tokens, one after another. An array for each post would cost more than its tokens, and
 * several times that to send to a worker.
 */
export interface PostTokens {
  all: Int32Array;
  /** Where each post's end. */
  ends: Int32Array;
}

export function tokensAt({ all, ends }: PostTokens, row: number): Int32Array {
  return all.subarray(row > 0 ? ends[row - 1] : 0, ends[row]);
}

export function* eachPost(tokens: PostTokens): Generator<Int32Array> {
  for (let row = 0; row < tokens.ends.length; row++) yield tokensAt(tokens, row);
}
