import { z } from 'zod';
import { CUES } from '../../signals/risk/cues.ts';
import { slug } from '../items.ts';

export const STAGES = ['preparing', 'first_days', 'staying_quit', 'after_lapse'] as const;
export type Stage = (typeof STAGES)[number];

export const message = z.strictObject({
  id: slug,
  /** The technique. */
  option: slug,
  /** `{name}` stands for the person's own answer to that baseline question. */
  text: z.string().trim().min(1).max(600),
  /** With none it suits any. */
  cues: z.array(z.enum(CUES)).default([]),
  stages: z.array(z.enum(STAGES)).default([]),
  exercise: z.literal('breathing').optional(),
});
export type Message = z.output<typeof message>;
