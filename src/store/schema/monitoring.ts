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
}
