import { DAY } from '../../../core/time.ts';
import { accountIn } from './account.ts';
import { type Draft, database, write } from './database.ts';

export async function readDraft(key: string): Promise<Draft | undefined> {
  return (await database()).get('drafts', key);
}

export function saveDraft(key: string, draft: Draft): Promise<void> {
  return write(async (stores) => {
    await accountIn(stores);
    await stores.objectStore('drafts').put(draft, key);
  });
}

export function dropOldDrafts(): Promise<void> {
  return write(async (stores) => {
    for await (const cursor of stores.objectStore('drafts'))
      if (cursor.value.started < Date.now() - DAY) await cursor.delete();
  });
}
