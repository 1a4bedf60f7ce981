import { z } from 'zod';
import { DATE_ORDERS } from './times.ts';
import { unitsText } from './units.ts';

export const readOptions = z.strictObject({
  /** The IANA zone of people who have none of their own. */
  timezone: z.string().optional(),
  /** Settles dates such as 01/05/2024. */
  dates: z.enum(DATE_ORDERS).optional(),
  /** What the tables are in, where that is not the usual unit: `acc=g,gyro=deg/s`. */
  tableUnits: unitsText.optional(),
});

export type ReadOptions = z.input<typeof readOptions>;
