import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith } from '../../../e2e/support/files.ts';
import { Random } from '../../core/random.ts';
import { keptValue } from '../server-state.ts';
import { openStore } from '../store.node.ts';
import { askForScrub, scrub } from './scrub.node.ts';

/** Rows in no order, some longer than a page, so that SQLite keeps moving them. */
async function churned(seed, setUp = 'select 1') {
  const store = await openStore(folderWith(), { create: true });
  onTestFinished(() => store.db.destroy());
  const run = async (text) => (await sql.raw(text).execute(store.db)).rows;
  await run('pragma synchronous = off');
  await run(setUp);
  await run('vacuum');
  await run('create table notes (id text primary key, body text)');
  const [random, kept] = [new Random(seed), new Map()];
  function add(count, words) {
    const rows = Array.from({ length: count }, () => {
      const word = random.pick(words);
      const id = `${random.below(1e9)} ${word} ${'.'.repeat(random.below(200))}`;
      const body = word.repeat(random.chance(0.02) ? 1500 : random.below(20));
      if (word === 'stayer') kept.set(id, body);
      return `('${id}', '${body}')`;
    });
    return run(`insert into notes values ${rows}`);
  }
  await add(8000, ['leaver', 'leaver', 'stayer']);
  await run('pragma secure_delete = on');
  await run("delete from notes where id like '%leaver%'");
  await run('pragma wal_checkpoint(truncate)');
  await askForScrub(store.db, 'rewrite');
  // By another process, since closing the file in this one would drop SQLite's locks.
  const hasTraces = () =>
    execFileSync('cat', ['unlit.db', 'unlit.db-wal'], { cwd: store.folder, maxBuffer: 1e9 }).includes(
      'leaver',
    );
  async function expectClean() {
    expect(hasTraces()).toBe(false);
    expect(await keptValue(store.db, 'scrub')).toBeUndefined();
    expect(await run('pragma integrity_check')).toEqual([{ integrity_check: 'ok' }]);
    const rows = await run('select id, body from notes');
    expect(rows.length).toBe(kept.size);
    expect(rows.filter(({ id, body }) => kept.get(id) !== body)).toEqual([]);
  }
  expect(hasTraces()).toBe(true);
  return { store, run, add, hasTraces, expectClean };
}

test('a scrub leaves no copy of a deleted row, not even of one that is written and deleted during it', async () => {
  const { store, run, add, expectClean } = await churned(1);
  const scrubbing = scrub(store);
  // By now the sweep has passed the first pages, which these rows will use again.
  await new Promise(setImmediate);
  await add(8000, ['leaver', 'stayer']);
  await run("delete from notes where id like '%leaver%'");
  expect(await keptValue(store.db, 'scrub')).toBe('rewrite');
  await scrubbing;
  await expectClean();
});

test('one that is stopped is still owed, and rows that another program wrote leave no copy either', async () => {
  const { store, hasTraces, expectClean } = await churned(2, 'pragma secure_delete = off');
  await scrub(store, AbortSignal.abort());
  expect(hasTraces()).toBe(true);
  await scrub(store);
  await expectClean();
});

test('a file with pages of another kind is rewritten whole', async () => {
  const { store, expectClean } = await churned(3, 'pragma auto_vacuum = incremental');
  await scrub(store);
  await expectClean();
});

test('the database may be a link to another disk', async () => {
  const disk = folderWith();
  await (await openStore(disk, { create: true })).db.destroy();
  const folder = folderWith();
  symlinkSync(join(disk, 'unlit.db'), join(folder, 'unlit.db'));
  const store = await openStore(folder);
  onTestFinished(() => store.db.destroy());
  await askForScrub(store.db, 'rewrite');
  await scrub(store);
  expect(await keptValue(store.db, 'scrub')).toBeUndefined();
});
