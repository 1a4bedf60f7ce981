import type { Stream } from '../../signals/risk/cues.ts';
import type { Unavailable } from '../../trial/support/availability.ts';
import type { Delivery, Json } from '../tables.ts';

export interface TrialTables {
  /** `allocated` counts those given an arm. `frozen` is the first randomisation, and `locked` the data lock. */
  trials: {
    study: string;
    seed: number;
    allocated: number;
    frozen: number | null;
    stopped: number | null;
    locked: number | null;
  };
  amendments: { id: string; study: string; time: number; actor: string; change: string; reason: string };
  /** `received` is when the server had worked it out. */
  scores: { participant: string; source: Stream; time: number; received: number; value: number };
  decisions: {
    participant: string;
    due: number;
    study: string;
    /** When it was decided, from all that had been received by then. */
    time: number;
    protocol_version: number;
    available: number;
    reason: Unavailable | null;
    /** Null where the point was missed. */
    risk: number | null;
    threshold: number | null;
    /** An id in `models`, or `unfitted`. */
    model: string | null;
    /** The score's reasons, kept where the person could have been randomised. */
    reasons: Json | null;
    /** Local, with minutes as a fraction. */
    hour: number;
    days_since_quit: number | null;
    recent_lapse: number | null;
    /** 0 where unavailable. */
    probability: number;
    treated: number;
    option: string | null;
    message: string | null;
    delivery: Delivery | null;
    opened: number | null;
    helped: number | null;
    /** Null until the outcome survey is answered, and for ever if it is not. */
    outcome: number | null;
    outcome_time: number | null;
  };
  /** A cache of what a person's records received `until` then come to. Only that `release` of Unlit reads it. */
  recollections: { participant: string; until: number; release: string; body: Json };
  /** `notify` is a list of names. */
  alerts: {
    participant: string;
    id: string;
    study: string;
    time: number;
    survey: string;
    item: string;
    answer: Json;
    notify: Json;
    pushed: number;
    acknowledged: number | null;
    acknowledged_by: string | null;
  };
  staff_push: { endpoint: string; name: string; subscription: Json };
  /** What staff record of a person. `value` is parts per million, or an amount paid. */
  observations: {
    participant: string;
    id: string;
    kind: 'carbon_monoxide' | 'adverse_event' | 'payment';
    time: number;
    entered: number;
    actor: string;
    value: number | null;
    body: Json;
  };
}
