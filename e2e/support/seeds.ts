import { withStore } from '../../src/store/store.node.ts';

/** The server draws each person's seed, and with it their prompts and assignments. This fixes them. */
export function seedPeople(data, ids) {
  return withStore(data, async ({ db }) => {
    await db.deleteFrom('prompts').execute();
    for (const [seed, id] of ids.entries())
      await db.updateTable('participants').set({ seed, planned: 0 }).where('id', '=', id).execute();
  });
}
