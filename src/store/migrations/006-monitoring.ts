import type { Kysely } from 'kysely';
import { createTables, type Definitions } from './define.ts';

const TABLES: Definitions = {
  tallies: ['participant', 'participant:text counted:time stale:time? days:text'],
  corrections: [
    'participant id',
    'participant:text id:text observation:text time:time actor:text reason:text removed:int former:text',
  ],
};

export async function up(db: Kysely<unknown>): Promise<void> {
  await createTables(db, TABLES);
}
