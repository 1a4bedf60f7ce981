import type { Kysely } from 'kysely';
import { createTables } from './define.ts';

export async function up(db: Kysely<unknown>): Promise<void> {
  const columns = 'participant:text source:text item:text since:time due:time? pieces:int';
  await createTables(db, { unscored: ['participant source item', columns] }, ['unscored due']);
}
