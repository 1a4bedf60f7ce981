// What staff record of a person.
import { z } from 'zod';

export const SEVERITIES = ['mild', 'moderate', 'severe'] as const;
export const RELATIONS = ['unrelated', 'unlikely', 'possibly', 'probably', 'definitely'] as const;
export const COURSES = ['ongoing', 'resolved', 'resolved_with_lasting_effects', 'fatal', 'unknown'] as const;
export const MOST_PPM = 500;
export const MOST_NOTE = 2000;

const note = z.string().trim().max(MOST_NOTE);
export const explanation = note.min(1, 'Write a few words');

/** `at` is on the person's own clock, such as 2025-05-01T14:30. */
const common = { at: z.iso.datetime({ local: true, precision: -1 }).length(16), note: note.default('') };

export const observation = z.discriminatedUnion('kind', [
  z.object({ ...common, kind: z.literal('carbon_monoxide'), value: z.number().min(0).max(MOST_PPM) }),
  z.object({
    ...common,
    kind: z.literal('adverse_event'),
    note: explanation,
    severity: z.enum(SEVERITIES),
    serious: z.boolean(),
    related: z.enum(RELATIONS),
    course: z.enum(COURSES),
  }),
  /** In the study's currency. */
  z.object({ ...common, kind: z.literal('payment'), value: z.number().positive().max(1e9) }),
]);

export type Observation = z.output<typeof observation>;
