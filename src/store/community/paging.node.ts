import { setImmediate } from 'node:timers/promises';

export const PAGE = 1000;

/** Reads on from the last key of each page, and lets other work run in between. */
export async function* paged<Row>(
  read: (after: string) => Promise<Row[]>,
  keyOf: (row: Row) => string,
): AsyncGenerator<Row[]> {
  for (let rows = await read(''); rows.length > 0; rows = await read(keyOf(rows[rows.length - 1]))) {
    yield rows;
    await setImmediate();
  }
}
