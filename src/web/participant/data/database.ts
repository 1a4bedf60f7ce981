import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from 'idb';
import type { ParticipantState } from '../../../server/contract.ts';
import type { Answers } from '../../../trial/items.ts';
import type { Survey } from '../../../trial/protocol.ts';
import type { PhoneRecord } from '../../../trial/uploads.ts';

export type RecordOf<Kind> = Extract<PhoneRecord, { kind: Kind }>;
export type Photo = NonNullable<RecordOf<'answers'>['photo']>;

export interface Keys {
  deviceToken: string;
  recoveryCode: string;
}

export interface Account {
  deviceToken: string;
  /** Missing while it is being replaced. */
  recoveryCode?: string;
  /** The server's last word, with the records that it has acknowledged since. */
  state: ParticipantState;
  /** The server's clock minus the phone's, in milliseconds. */
  skew: number;
  /** The zone that this phone was last in. */
  zone?: string;
  codeSaved?: boolean;
  setUp?: boolean;
  /** The server no longer knows the token. */
  disconnected?: boolean;
}

/** Motion has a lane of its own, so that its bulk never delays a report. */
export type Lane = 'reports' | 'motion';

export interface Waiting {
  record: PhoneRecord;
  lane: Lane;
  /** It is not sent before this instant: it may still change, or the server has just failed on it. */
  heldUntil?: number;
  failures?: number;
}

export interface Rejected {
  record: PhoneRecord;
  reason: string;
}

/** A survey under way. It keeps its own questions, as the protocol may change meanwhile. */
export interface Draft {
  survey: Survey;
  protocolVersion: number;
  started: number;
  answers: Answers;
  /** Empty where it was skipped. */
  photo?: Photo;
}

interface Schema extends DBSchema {
  keys: { key: typeof OWN; value: Keys };
  account: { key: typeof OWN; value: Account };
  outbox: { key: number; value: Waiting; indexes: { lane: Lane; id: string } };
  rejected: { key: string; value: Rejected };
  drafts: { key: string; value: Draft };
}

/** The key in a store of one value. */
export const OWN = 'own';
export const STORES = ['keys', 'account', 'outbox', 'rejected', 'drafts'] as const;
export type Writing = IDBPTransaction<Schema, typeof STORES, 'readwrite'>;

/** The schema's version is their number. Add to the end and never edit one: phones hold unsent records. */
const MIGRATIONS: ((database: IDBPDatabase<Schema>) => void)[] = [
  (database) => {
    database.createObjectStore('keys');
    database.createObjectStore('account');
    database.createObjectStore('drafts');
    database.createObjectStore('rejected', { keyPath: 'record.id' });
    const outbox = database.createObjectStore('outbox', { autoIncrement: true });
    outbox.createIndex('lane', 'lane');
    outbox.createIndex('id', 'record.id', { unique: true });
  },
];

let connection: Promise<IDBPDatabase<Schema>> | undefined;

function forgetConnection(): void {
  connection = undefined;
}

export function database(): Promise<IDBPDatabase<Schema>> {
  connection ??= openDB<Schema>('unlit', MIGRATIONS.length, {
    upgrade(opened, version) {
      for (const migrate of MIGRATIONS.slice(version)) migrate(opened);
    },
    // A newer release in another tab is waiting to migrate.
    blocking(_version, _wanted, { target }) {
      (target as IDBDatabase).close();
      forgetConnection();
    },
    terminated: forgetConnection,
  }).catch((error) => {
    forgetConnection();
    throw error;
  });
  return connection;
}

const otherTabs = new BroadcastChannel('unlit');
let watcher: (() => Promise<void>) | undefined;

/** Calls back after each `write`, in this tab or another. */
export function watch(changed: () => Promise<void>): void {
  watcher = changed;
  otherTabs.onmessage = changed;
}

/** All or nothing, and on disk when it resolves. `change` may await nothing but the transaction. */
export async function write<Result>(change: (stores: Writing) => Promise<Result>): Promise<Result> {
  const stores = (await database()).transaction(STORES, 'readwrite', { durability: 'strict' });
  const changing = change(stores).catch((error) => {
    if (!stores.error) stores.abort();
    throw error;
  });
  const [result] = await Promise.all([changing, stores.done]);
  otherTabs.postMessage('changed');
  await watcher?.();
  return result;
}
