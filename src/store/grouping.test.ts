import { join } from 'node:path';
import { sql } from 'kysely';
import { expect, it, onTestFinished } from 'vitest';
import { folderWith } from '../../e2e/support/files.ts';
import { forUpload } from './grouping.node.ts';
import { connectSqlite } from './sqlite.node.ts';

async function twoConnections() {
  const file = join(folderWith(), 'test.db');
  const [db, other] = [connectSqlite(file), connectSqlite(file)];
  onTestFinished(() => Promise.all([db.destroy(), other.destroy()]));
  await sql`create table parents (n integer primary key)`.execute(db);
  await sql`create table kept (n integer, parent references parents deferrable initially deferred)`.execute(
    db,
  );
  const committed = async () => (await other.selectFrom('kept').select('n').execute()).map(({ n }) => n);
  return { db, committed };
}

it('commits uploads that come together in groups, and answers each only once others can read it', async () => {
  const { db, committed } = await twoConnections();
  const transactions = new Set();
  const numbers = Array.from({ length: 120 }, (_, n) => n);
  const answers = numbers.map(async (n) => {
    const answer = await forUpload(db, 'someone', async (own) => {
      transactions.add(own);
      await own.insertInto('kept').values({ n }).execute();
      return n;
    });
    expect(await committed()).toContain(n);
    return answer;
  });
  expect(await Promise.all(answers)).toEqual(numbers);
  expect(transactions.size).toBe(3);
});

it.each(['its work', 'the commit'])('fails only the upload at fault when %s fails', async (where) => {
  const { db, committed } = await twoConnections();
  const upload = (n) =>
    forUpload(db, 'someone', async (own) => {
      const parent = n === 2 && where === 'the commit' ? 7 : null;
      await own.insertInto('kept').values({ n, parent }).execute();
      if (n === 2 && where === 'its work') throw new Error('Refused');
    });
  const ends = await Promise.allSettled([1, 2, 3].map(upload));
  expect(ends.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
  expect(await committed()).toEqual([1, 3]);
});
