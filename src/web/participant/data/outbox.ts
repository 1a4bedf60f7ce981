import { HOUR, SECOND } from '../../../core/time.ts';
import type { PhoneRecord, Receipt } from '../../../trial/uploads.ts';
import { accountIn } from './account.ts';
import { applyRecords } from './apply.ts';
import { OWN, type Writing, write } from './database.ts';

export async function enqueue(stores: Writing, record: PhoneRecord, heldUntil?: number): Promise<void> {
  await accountIn(stores);
  const lane = record.kind === 'motion' ? 'motion' : 'reports';
  await stores.objectStore('outbox').add({ record, lane, heldUntil });
}

/** Takes records out of the outbox. One that the receipt does not name stays. */
export function settle(sent: PhoneRecord[], { accepted, rejected }: Receipt): Promise<void> {
  return write(async (stores) => {
    const account = await accountIn(stores);
    const outbox = stores.objectStore('outbox');
    for (const record of sent) {
      const refusal = rejected.find(({ id }) => id === record.id);
      const key = await outbox.index('id').getKey(record.id);
      if (key === undefined || !(refusal || accepted.includes(record.id))) continue;
      if (refusal) await stores.objectStore('rejected').put({ record, reason: refusal.reason });
      await outbox.delete(key);
    }
    // Otherwise they would vanish from the screen until the state is next fetched.
    const kept = sent.filter(({ id }) => accepted.includes(id));
    const state = applyRecords(account.state, kept, account.skew);
    await stores.objectStore('account').put({ ...account, state }, OWN);
  });
}

/** The fault may be the server's and pass, so the record stays, and is tried less and less often. */
export function holdBack(id: string): Promise<void> {
  return write(async (stores) => {
    const cursor = await stores.objectStore('outbox').index('id').openCursor(id);
    if (!cursor) return;
    const failures = (cursor.value.failures ?? 0) + 1;
    const heldUntil = Date.now() + Math.min(10 * SECOND * 2 ** failures, HOUR);
    await cursor.update({ ...cursor.value, failures, heldUntil });
  });
}

export function retryRejected(id: string): Promise<void> {
  return write(async (stores) => {
    const rejected = await stores.objectStore('rejected').get(id);
    if (rejected) await enqueue(stores, rejected.record);
    await stores.objectStore('rejected').delete(id);
  });
}

export function discardRejected(id: string): Promise<void> {
  return write((stores) => stores.objectStore('rejected').delete(id));
}
