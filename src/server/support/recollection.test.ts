import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { folderWith, ROOT } from '../../../e2e/support/files.ts';
import { peopleIn } from '../../store/participants.ts';
import { hashOf } from '../../store/secrets.node.ts';
import { withStore } from '../../store/store.node.ts';
import { protocolsOf } from '../../store/studies.ts';
import { LAST_CHANGED_IN, recall } from './recollection.node.ts';

/** What each of these releases made of the stored records. A change needs a new line, never an edit. */
const HASHES = { '0.1.0': '78c104c6893ccb4404a6692eac147ee24b73f3b7ea5a38277814d19504dfd402' };

test('records come to what they did in the release whose recollections are trusted', async () => {
  const file = join(ROOT, 'e2e/fixtures/database-format-8/unlit.db.gz');
  await withStore(folderWith({ 'unlit.db': gunzipSync(readFileSync(file)) }), async ({ db }) => {
    await db.deleteFrom('recollections').execute();
    const all = await recall(db, await peopleIn(db, 'trial'), await protocolsOf(db, 'trial'), 4e12);
    expect(hashOf(JSON.stringify(all)), 'Raise LAST_CHANGED_IN').toBe(HASHES[LAST_CHANGED_IN]);
  });
});
