import { signal } from '../../common/signal.ts';
import { applyRecords } from './apply.ts';
import { type Account, database, type Lane, OWN, watch } from './database.ts';

export interface Stored {
  /** Its state includes the records that are still waiting. */
  account?: Account;
  waiting: Record<Lane, number>;
  rejected: number;
}

/** What the database holds, as the screens need it. */
export const stored = signal<Stored | 'loading' | 'unavailable' | 'too new'>('loading');

async function read(): Promise<Stored> {
  const stores = (await database()).transaction(['account', 'outbox', 'rejected']);
  const lanes = stores.objectStore('outbox').index('lane');
  const [account, reports, motion, rejected] = await Promise.all([
    stores.objectStore('account').get(OWN),
    lanes.getAll('reports'),
    lanes.count('motion'),
    stores.objectStore('rejected').count(),
    stores.done,
  ]);
  const records = reports.map(({ record }) => record);
  return {
    account: account && { ...account, state: applyRecords(account.state, records, account.skew) },
    waiting: { reports: reports.length, motion },
    rejected,
  };
}

let reading = Promise.resolve();

/** Reads follow one another, so that an older one never lands last. */
export function reloadStored(): Promise<void> {
  reading = reading
    .then(read)
    .then(stored.set, (error) => stored.set(error?.name === 'VersionError' ? 'too new' : 'unavailable'));
  return reading;
}

watch(reloadStored);
