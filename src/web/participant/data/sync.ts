import type { PhoneRecord, Receipt } from '../../../trial/uploads.ts';
import { callAsMe, fetchState, inTurn, readAccount } from './account.ts';
import { bodyOf, hasCode } from './api.ts';
import { allowedPart, mustConsentAgain } from './consent.ts';
import { type Account, database, type Lane, write } from './database.ts';
import { settle } from './outbox.ts';

// Small enough to get through a poor connection within the time limit.
const BATCH_RECORDS = 100;
const BATCH_CHARACTERS = 400_000;

async function send(records: PhoneRecord[]): Promise<void> {
  try {
    const body = { sent: Date.now(), records };
    await settle(records, await bodyOf<Receipt>(callAsMe('POST', '/records', { body })));
  } catch (error) {
    if (!hasCode(error, 'bad-request', 'too-large', 'withdrawn')) throw error;
    if (records.length === 1 || error.code === 'withdrawn')
      return settle(records, {
        accepted: [],
        rejected: records.map(({ id }) => ({ id, reason: error.message })),
      });
    // The batch was refused as a whole, so halving finds the record at fault and lets the rest through.
    const half = records.length >> 1;
    await send(records.slice(0, half));
    await send(records.slice(half));
  }
}

async function sendLane({ state }: Account, lane: Lane, evenHeld: boolean): Promise<void> {
  let [batch, size]: [PhoneRecord[], number] = [[], 0];
  for (const key of await (await database()).getAllKeysFromIndex('outbox', 'lane', lane)) {
    const waiting = await (await database()).get('outbox', key);
    if (!waiting || (!evenHeld && (waiting.heldUntil ?? 0) > Date.now())) continue;
    const record = allowedPart(state, waiting.record);
    if (!record) {
      await write((stores) => stores.objectStore('outbox').delete(key));
      continue;
    }
    batch.push(record);
    size += JSON.stringify(record).length;
    if (batch.length < BATCH_RECORDS && size < BATCH_CHARACTERS) continue;
    await send(batch);
    [batch, size] = [[], 0];
  }
  if (batch.length > 0) await send(batch);
}

async function exchange(evenHeld: boolean): Promise<void> {
  const before = await readAccount();
  if (!before) return;
  try {
    await sendLane(before, 'reports', evenHeld);
  } finally {
    // Prompts must keep coming even while uploads fail.
    await fetchState();
  }
  const after = await readAccount();
  // Motion waits for the answer to a new consent form.
  if (after && (after.state.status === 'withdrawn' || !mustConsentAgain(after.state)))
    await sendLane(after, 'motion', evenHeld);
}

/** Sends what is waiting and fetches the state. It rejects where the server cannot be reached. */
export function sync({ evenHeld = false } = {}): Promise<void> {
  return inTurn(() => exchange(evenHeld));
}

export const BACKGROUND_SYNC = 'outbox';
let queued = false;

/** A `sync` that nobody waits for. After a failure the browser, where it can, retries with the app closed. */
export function syncSoon(): void {
  if (queued) return;
  queued = true;
  inTurn(() => {
    queued = false;
    return exchange(false);
  })
    .catch(async () => {
      const registration = await navigator.serviceWorker.getRegistration();
      const background = registration as { sync?: { register(tag: string): Promise<void> } } | undefined;
      await background?.sync?.register(BACKGROUND_SYNC);
    })
    .catch(() => {});
}
