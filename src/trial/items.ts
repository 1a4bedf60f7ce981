import { z } from 'zod';
import { listOf } from '../core/lists.ts';

/** Ids become column names, so they are as a table's reader would spell them. */
export const slug = z
  .string()
  .regex(
    /^[a-z][a-z0-9_]{0,39}$/,
    'Use up to 40 small letters, digits and underscores, starting with a letter',
  );
export const wording = z.string().trim().min(1).max(10_000);
export const minutes = z.int().min(1).max(1440);
export const answerValue = z.union([z.boolean(), z.number(), z.string()]);

const asked = { id: slug, question: wording, optional: z.boolean().default(false) };
const options = z
  .array(z.strictObject({ id: slug, label: wording }))
  .min(2)
  .max(40);

export const item = z.discriminatedUnion('type', [
  z.strictObject({ ...asked, type: z.literal('yes_no') }),
  /** From 1 to 5. With `logs_craving` the answer is also a craving of that level. */
  z.strictObject({
    ...asked,
    type: z.literal('scale'),
    low: wording,
    high: wording,
    logs_craving: z.boolean().default(false),
  }),
  z.strictObject({ ...asked, type: z.literal('number'), min: z.number(), max: z.number() }),
  z.strictObject({ ...asked, type: z.literal('choice'), options }),
  /** Any number of the options, or none. */
  z.strictObject({ ...asked, type: z.literal('choices'), options }),
  z.strictObject({ ...asked, type: z.literal('text') }),
]);

export const answers = z.record(
  slug,
  z.union([z.boolean(), z.number(), z.string().max(2000), listOf(slug, 0, 40)]),
);

export type Item = z.output<typeof item>;
export type Answers = z.output<typeof answers>;
