import type { Db } from './tables.ts';

/** The instant of the latest restore. */
export const RESTORED = 'restored';

/** The first process to ask gives the value, and every other gets that one. */
export async function agreedValue<T>(db: Db, name: string, offer: T): Promise<T> {
  await db
    .insertInto('server_state')
    .values({ name, value: JSON.stringify(offer) })
    .onConflict((on) => on.doNothing())
    .execute();
  return (await keptValue<T>(db, name)) as T;
}

export async function keepValue(db: Db, name: string, kept: unknown): Promise<void> {
  const value = JSON.stringify(kept);
  await db
    .insertInto('server_state')
    .values({ name, value })
    .onConflict((on) => on.column('name').doUpdateSet({ value }))
    .execute();
}

export async function keptValue<T>(db: Db, name: string): Promise<T | undefined> {
  const row = await db.selectFrom('server_state').select('value').where('name', '=', name).executeTakeFirst();
  return row && JSON.parse(row.value);
}
