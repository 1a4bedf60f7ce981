import type { PhoneRecord, Receipt } from '../../../trial/uploads.ts';
import { type ApiError, hasCode } from '../../common/api-error.ts';
import { callAsMe, fetchState, inTurn, readAccount } from './account.ts';
import { bodyOf } from './api.ts';
import { allowedPart, mustConsentAgain } from './consent.ts';
import { type Account, database, type Lane, write } from './database.ts';
import { holdBack, settle } from './outbox.ts';

// Small enough to get through a poor connection within the time limit.
const BATCH_RECORDS = 100;
const BATCH_CHARACTERS = 400_000;
/** With this many in one round, it is the server that is failing, and asking on would only add to its load. */
const MOST_FAILURES = 3;

interface Round {
  evenHeld: boolean;
  /** Of records that the server failed on, even alone. */
  failures: ApiError[];
}

async function send(records: PhoneRecord[], round: Round): Promise<void> {
  try {
    const body = { sent: Date.now(), records };
    await settle(records, await bodyOf<Receipt>(callAsMe('POST', '/records', { body })));
  } catch (error) {
    if (!hasCode(error, 'bad-request', 'too-large', 'withdrawn', 'failed')) throw error;
    if (records.length === 1 && error.code === 'failed') {
      await holdBack(records[0].id);
      if (round.failures.push(error) >= MOST_FAILURES) throw error;
      return;
    }
    if (records.length === 1 || error.code === 'withdrawn')
      return settle(records, {
        accepted: [],
        rejected: records.map(({ id }) => ({ id, reason: error.message })),
      });
    // The batch was refused as a whole, so halving finds the record at fault and lets the rest through.
    const half = records.length >> 1;
    await send(records.slice(0, half), round);
    await send(records.slice(half), round);
  }
}

async function sendLane({ state }: Account, lane: Lane, round: Round): Promise<void> {
  let [batch, size]: [PhoneRecord[], number] = [[], 0];
  for (const key of await (await database()).getAllKeysFromIndex('outbox', 'lane', lane)) {
    const waiting = await (await database()).get('outbox', key);
    if (!waiting || (!round.evenHeld && (waiting.heldUntil ?? 0) > Date.now())) continue;
    const record = allowedPart(state, waiting.record);
    if (!record) {
      await write((stores) => stores.objectStore('outbox').delete(key));
      continue;
    }
    batch.push(record);
    size += JSON.stringify(record).length;
    if (batch.length < BATCH_RECORDS && size < BATCH_CHARACTERS) continue;
    await send(batch, round);
    [batch, size] = [[], 0];
  }
  if (batch.length > 0) await send(batch, round);
}

async function exchange(evenHeld: boolean): Promise<void> {
  const before = await readAccount();
  if (!before) return;
  const round: Round = { evenHeld, failures: [] };
  try {
    await sendLane(before, 'reports', round);
  } finally {
    // Prompts must keep coming even while uploads fail.
    await fetchState();
  }
  const after = await readAccount();
  // Motion waits for the answer to a new consent form.
  if (after && (after.state.status === 'withdrawn' || !mustConsentAgain(after.state)))
    await sendLane(after, 'motion', round);
  if (round.failures.length > 0) throw round.failures[0];
}

/** Sends what is waiting and fetches the state. It rejects where the server cannot be reached. */
export function sync({ evenHeld = false } = {}): Promise<void> {
  return inTurn(() => exchange(evenHeld));
}

/** Before one of a person's rights, which a record that the server fails on must not stand in the way of. */
export async function sendWhatCanBe(): Promise<void> {
  await sync({ evenHeld: true }).catch((error) => {
    if (!hasCode(error, 'failed')) throw error;
  });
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
