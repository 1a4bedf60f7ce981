import type { Kysely } from 'kysely';
import { createTables, type Definitions } from './define.ts';

const TABLES: Definitions = {
  tallies: ['participant', 'participant:text counted:time stale:time? days:text'],
};

export async function up(db: Kysely<unknown>): Promise<void> {
  await createTables(db, TABLES);
}
