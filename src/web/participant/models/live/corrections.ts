// A person's answers to "is this right?". They are kept on the phone, and never sent.
import { deleteDB, type IDBPDatabase, openDB } from 'idb';
import type { ConfirmedSight } from '../../../../signals/photos/personal.ts';

/** For each output, oldest first. */
export type Corrections = Record<string, ConfirmedSight[]>;

/** Corrections fit one person and one model's embedding, and no other. */
export interface Owner {
  participant: string;
  model: string;
}

const DATABASE = 'unlit-corrections';
const STORE = 'corrections';

/** Open only while in use, so that no tab can block an erasure. */
async function withDatabase<T>(use: (database: IDBPDatabase) => Promise<T>): Promise<T> {
  const database = await openDB(DATABASE, 1, { upgrade: (fresh) => void fresh.createObjectStore(STORE) });
  return use(database).finally(() => database.close());
}

export async function readCorrections({ participant, model }: Owner): Promise<Corrections> {
  return (await withDatabase((database) => database.get(STORE, [participant, model]))) ?? {};
}

/** In one transaction, so that two tabs lose none of each other's. */
export function changeCorrections(
  { participant, model }: Owner,
  change: (kept: Corrections) => Corrections,
): Promise<Corrections> {
  return withDatabase(async (database) => {
    const { store, done } = database.transaction(STORE, 'readwrite');
    const changed = change((await store.get([participant, model])) ?? {});
    await Promise.all([store.put(changed, [participant, model]), done]);
    return changed;
  });
}

export function forgetCorrections(): Promise<void> {
  return deleteDB(DATABASE);
}
