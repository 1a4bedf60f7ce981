import type { Json } from '../tables.ts';

export interface MonitoringTables {
  /** Counts by local day, all of which can be worked out again. Deleting a row is always safe. */
  tallies: {
    participant: string;
    /** Prompts that had closed by then are counted. */
    counted: number;
    /** The earliest time of anything stored since; null if nothing was. */
    stale: number | null;
    days: Json;
  };
  /** Each change to an observation, with the row as it was. The audit log outlives erasure, so it cannot hold this. */
  corrections: {
    participant: string;
    id: string;
    observation: string;
    time: number;
    actor: string;
    reason: string;
    removed: number;
    former: Json;
  };
}
