import { z } from 'zod';
import { SENSORS } from '../../../core/records.ts';

export const phoneOptions = z.strictObject({
  /** What to call the one person in the export. */
  participant: z.string().trim().min(1).optional(),
  /** A table of `id` and `participant`, which names several. */
  ids: z.string().optional(),
  /** The IANA zone of people who have none in the export or the study. */
  timezone: z.string().optional(),
  /** For readings whose export does not tell. */
  phone: z.enum(['android', 'ios', 'ios-standardised']).optional(),
  /** What a single file holds, if its name does not tell. */
  sensor: z.enum(SENSORS).optional(),
  /** Add to the tables that the study has. */
  append: z.boolean().optional(),
});

export type PhoneOptions = z.input<typeof phoneOptions>;
export type Phone = NonNullable<PhoneOptions['phone']>;
