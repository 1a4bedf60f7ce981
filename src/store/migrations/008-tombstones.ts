import type { Kysely } from 'kysely';
import { createTables } from './define.ts';

export async function up(db: Kysely<unknown>): Promise<void> {
  await createTables(db, { tombstones: ['mark time', 'mark:text time:time filed:int'] }, [
    'tombstones filed',
  ]);
}
