// Times are instants, flags are 0 or 1, and a `Json` is text, so that SQLite and PostgreSQL agree.
import type { Kysely } from 'kysely';
import type { Arm } from '../trial/support/availability.ts';
import type { AccountsTables } from './schema/accounts.ts';
import type { CommunityTables } from './schema/community.ts';
import type { MonitoringTables } from './schema/monitoring.ts';
import type { StreamTables } from './schema/streams.ts';
import type { TrainingTables } from './schema/training.ts';
import type { TrialTables } from './schema/trials.ts';

export type Json = string;
/** SQLite's driver gives an ArrayBuffer. */
export type Bytes = Uint8Array | ArrayBuffer;

/** What a route can ask for. Each includes those before it. */
export const RANKS = ['analyst', 'coordinator', 'admin'] as const;
export type Rank = (typeof RANKS)[number];
/** What staff can be given. `unblinded` ranks as an analyst. */
export const ROLES = [...RANKS, 'unblinded'] as const;
export type Role = (typeof ROLES)[number];

/** `unknown` covers a push that may or may not have gone out, which is never sent again. */
export type Delivery = 'pushed' | 'in-app' | 'unknown' | 'refused' | 'missed';

export interface Tables
  extends TrialTables,
    AccountsTables,
    CommunityTables,
    TrainingTables,
    MonitoringTables,
    StreamTables {
  server_state: { name: string; value: Json };
  /** `filed` once it is among the photos and models too. */
  tombstones: { mark: string; time: number; filed: number };
  /** `erased` is all that remains of those who were. */
  studies: { id: string; version: number; erased: number };
  protocols: { study: string; version: number; created: number; body: Json };
  participants: {
    id: string;
    study: string;
    joined: number;
    start_date: string;
    withdrawn: number | null;
    seed: number;
    consent: Json;
    preferences: Json;
    recovery_hash: string;
    push: Json | null;
    /** When the prompts were last laid out; 0 if they must be again. */
    planned: number;
    /** When their next decision point is due; null if none is. */
    next_decision: number | null;
    /** Null until they are first randomised in a study with a control arm. */
    arm: Arm | null;
    /** The end of their latest pause, and why they paused. */
    paused_until: number | null;
    paused_for: 'busy' | 'driving' | null;
  };
  invitations: { hash: string; study: string; created: number; participant: string | null };
  devices: { hash: string; participant: string; created: number };
  loggers: {
    participant: string;
    hash: string;
    source: string;
    created: number;
    last_received: number | null;
    last_problem: string | null;
  };
  consents: { participant: string; id: string; time: number; version: number; kinds: string };
  records: {
    participant: string;
    id: string;
    kind: string;
    time: number;
    received: number;
    trigger: string;
    body: Json;
  };
  chunks: {
    participant: string;
    id: string;
    time: number;
    received: number;
    trigger: string;
    source: string;
    readings: number;
    data: Bytes;
  };
  photos: {
    participant: string;
    id: string;
    backbone: string | null;
    features: Bytes | null;
    has_file: number;
  };
  rejections: { participant: string; id: string; received: number; reason: string };
  prompts: {
    participant: string;
    id: string;
    survey: string;
    trigger: string;
    due: number;
    expires: number;
    /** Bedtime, or when the survey is next asked. Putting it off never takes it past this. */
    closes: number;
    postpone_minutes: number;
    /** The instant to which it was put off. */
    postponed: number | null;
    /** Its times before it was last moved, which a phone that is offline still goes by. */
    former_due: number | null;
    former_expires: number | null;
    cancelled: number;
    answer: string | null;
    /** Of the first push. */
    delivery: Delivery | null;
    /** Null while no push is owed. */
    push_after: number | null;
    /** The `due` of the decision whose outcome this asks for. With no `survey` it carries that decision's message. */
    decision: number | null;
  };
  staff: { hash: string; name: string; role: Role; study: string | null; created: number };
  audit: {
    id: string;
    time: number;
    actor: string;
    action: string;
    study: string | null;
    participant: string | null;
  };
  models: {
    id: string;
    study: string;
    kind: string;
    created: number;
    outputs: Json;
    active: number;
    erased_since: number;
  };
}

export type Db = Kysely<Tables>;
