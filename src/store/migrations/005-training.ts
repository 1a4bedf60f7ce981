import type { Kysely } from 'kysely';
import { createTables, type Definitions } from './define.ts';

const TABLES: Definitions = {};

export async function up(db: Kysely<unknown>): Promise<void> {
  await createTables(db, TABLES);
}
