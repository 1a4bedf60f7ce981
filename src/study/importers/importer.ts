import type { RunHooks } from '../../core/progress.ts';

/** Checks its own options, and writes tables into the study folder `out`: all of them or none. */
export type Importer<Options, Summary> = (
  source: string,
  out: string,
  options: Options,
  hooks: RunHooks,
) => Promise<Summary>;

/** What an import of people's records did. */
export interface RecordsSummary {
  people: number;
  /** Rows read, by what held them, such as "accelerometer". */
  read: Record<string, number>;
  /** A line for each change of unit, sign, name or zone, with how it was known. */
  converted: string[];
  /** How many rows or files each remark applies to, such as "merged as duplicate". */
  remarks: Record<string, number>;
  /** Rows added, by file of the study. */
  written: Record<string, number>;
}

export const DUPLICATE = 'merged as duplicate';
