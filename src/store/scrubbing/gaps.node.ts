// The unused parts of a page of a table or an index: sqlite.org/fileformat2.html#b_tree_pages
import { sql } from 'kysely';
import type { Db } from '../tables.ts';

/** By a page's first byte. Pages of other kinds have no gap, and start with a page's number. */
const HEADER_BYTES: Record<number, number | undefined> = { 2: 12, 5: 12, 10: 8, 13: 8 };
/** From here on, such a number could start with one of those bytes. */
const MOST_PAGES = 2 ** 25;
const LARGEST_PAGE = 65_536;
const ZEROS = Buffer.alloc(LARGEST_PAGE);

/** Before its cells, and each free block among them. A block starts with the next one's place and its own length. */
function gapsOf(page: Buffer): Buffer[] {
  const header = HEADER_BYTES[page[0]];
  if (!header) return [];
  const gaps = [page.subarray(header + 2 * page.readUInt16BE(3), page.readUInt16BE(5) || LARGEST_PAGE)];
  for (
    let [last, block] = [0, page.readUInt16BE(1)];
    block > last;
    [last, block] = [block, page.readUInt16BE(block)]
  )
    gaps.push(page.subarray(block + 4, block + page.readUInt16BE(block + 2)));
  return gaps;
}

export async function pageCount(db: Db): Promise<number> {
  return (await sql<{ page_count: number }>`pragma page_count`.execute(db)).rows[0].page_count;
}

/** Whether `gapsOf` can tell the kinds of page apart. Unlit never sets `auto_vacuum`, which adds a kind. */
export async function hasKnownPages(db: Db): Promise<boolean> {
  const { rows } = await sql<{ auto_vacuum: number }>`pragma auto_vacuum`.execute(db);
  return rows[0].auto_vacuum === 0 && (await pageCount(db)) < MOST_PAGES;
}

/** `db` is a transaction, through which SQLite writes these pages as it does any other. */
export async function wipeGaps(db: Db, numbers: readonly number[]): Promise<void> {
  const { rows } = await sql<{ pgno: number; data: ArrayBuffer }>`select pgno, data
    from json_each(${JSON.stringify(numbers)}) cross join sqlite_dbpage where pgno = value`.execute(db);
  for (const { pgno, data } of rows) {
    const page = Buffer.from(data);
    const dirty = gapsOf(page).filter((gap) => !gap.equals(ZEROS.subarray(0, gap.length)));
    if (dirty.length === 0) continue;
    for (const gap of dirty) gap.fill(0);
    await sql`update sqlite_dbpage set data = ${page} where pgno = ${pgno}`.execute(db);
  }
}
