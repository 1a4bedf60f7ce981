import { z } from 'zod';
import { readOptions } from '../../study/options.ts';

/** For one import, with all its files. Sizes are in bytes. */
export const IMPORT_LIMITS = { bytes: 200e6, unpacked: 500e6, files: 2000, posts: 1e6 };

export const importSettings = readOptions.omit({ tableUnits: true }).extend({
  format: z.enum(['table', 'discourse', 'reddit', 'convokit']),
});

export const importReport = z.object({
  added: z.int(),
  updated: z.int(),
  unchanged: z.int(),
  /** How many posts each remark applies to, such as "skipped, as private". */
  remarks: z.record(z.string(), z.int()),
  notes: z.array(z.string()),
});
export type ImportReport = z.output<typeof importReport>;
