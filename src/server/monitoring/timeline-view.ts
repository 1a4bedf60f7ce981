// A `wall` is a time on the person's own clock, as milliseconds since 1970.
import { z } from 'zod';
import { EVENT_KINDS } from '../../core/records.ts';

const moment = { time: z.number(), wall: z.number() };
const delivery = z.enum(['pushed', 'in-app', 'unknown', 'refused', 'missed']).nullable();

const point = z.object({
  ...moment,
  risk: z.number().nullable(),
  threshold: z.number().nullable(),
  /** What raised the risk, as the person would be told. */
  reasons: z.array(z.string()),
  randomised: z.boolean(),
  /** Why a message was or was not sent, as far as the reader may know. */
  why: z.string(),
  /** Absent where none was assigned, and wherever assignments are hidden. */
  message: z
    .object({ text: z.string(), delivery, opened: z.boolean(), helped: z.boolean().nullable() })
    .optional(),
});

const survey = z.object({
  ...moment,
  title: z.string(),
  status: z.enum(['answered', 'open', 'unanswered', 'not-offered', 'cancelled']),
  /** Whether it was prompted, and if so how the prompt went out. */
  prompted: z.boolean(),
  delivery,
  /** Null where they are outcomes and the reader is blinded. */
  answers: z.array(z.object({ question: z.string(), answer: z.string() })).nullable(),
});

export const timeline = z.object({
  /** The first of its seven local days, as days since 1970. */
  first: z.int(),
  blinded: z.boolean(),
  showsAssignments: z.boolean(),
  points: z.array(point),
  surveys: z.array(survey),
  events: z.array(
    z.object({ ...moment, event: z.enum([...EVENT_KINDS, 'asked_for_help']), level: z.number().optional() }),
  ),
});

export type Timeline = z.output<typeof timeline>;
export const TIMELINE_DAYS = 7;
