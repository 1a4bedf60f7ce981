import { z } from 'zod';
import { STATUSES } from '../../core/records.ts';
import { importReport } from '../../store/community/imports.ts';
import { weekSummary } from '../../store/community/summary.ts';

export const COMMUNITY = '/api/studies/{study}/community';
export const CHORE = 'community';

export const status = z.enum(STATUSES);
export const stage = z.enum(['unknown', 'preparing', 'first-days', 'staying-quit', 'after-relapse']);

export const overview = z.object({
  posts: z.int(),
  members: z.int(),
  labelled: z.int(),
  /** The version of the active posts model. */
  model: z.int().nullable(),
  /** Whether new posts, new labels or a new model have yet to reach these figures. */
  updating: z.boolean(),
  problem: z.string().nullable(),
  weeks: z.array(weekSummary),
});

export const support = z.object({
  days: z.int(),
  /** Only members who opted in. */
  members: z.array(z.object({ name: z.string(), stage, lastClear: z.number() })),
  /** The other members at each stage, rounded down to a multiple of `step`. */
  others: z.array(z.object({ stage, atLeast: z.int() })),
  step: z.int(),
});

export const memberRow = z.object({
  name: z.string(),
  optedIn: z.object({ time: z.number(), by: z.string(), how: z.string() }).nullable(),
  participant: z.string().nullable(),
});

export const memberDetail = memberRow.extend({
  posts: z.int(),
  /** Null unless they opted in. */
  guess: z
    .object({
      stage,
      attempts: z.array(
        z.object({
          started: z.number(),
          isStated: z.boolean(),
          lastSeen: z.number(),
          ending: z.enum(['relapse', 'restart']).optional(),
        }),
      ),
      recent: z.array(
        z.object({
          id: z.string(),
          time: z.number(),
          excerpt: z.string(),
          status: status.nullable(),
          isLabel: z.boolean(),
        }),
      ),
    })
    .nullable(),
});

export const recommendations = z.object({
  stage,
  posts: z.array(
    z.object({
      id: z.string(),
      thread: z.string(),
      author: z.string(),
      reason: z.string(),
      score: z.number(),
      excerpt: z.string(),
    }),
  ),
});

/** No author, guess or other coder's label. */
export const queuedPost = z.object({
  post: z.string(),
  wording: z.int(),
  isReply: z.boolean(),
  /** The thread's. */
  title: z.string(),
  text: z.string(),
});

const agreement = z.object({
  posts: z.int(),
  observed: z.number().nullable(),
  kappa: z.number().nullable(),
  interval: z.tuple([z.number(), z.number()]).nullable(),
});

export const labelling = z.object({
  own: z.int(),
  awaitingSecond: z.int(),
  awaitingThird: z.int(),
  settled: z.record(status, z.int()),
  /** Of the first two labels of each post. */
  agreement,
  pairs: z.array(agreement.extend({ coders: z.tuple([z.string(), z.string()]) })),
});

export const sources = z.object({
  webhook: z
    .object({ path: z.string(), lastEvent: z.number().nullable(), lastRefusal: z.number().nullable() })
    .nullable(),
  limits: z.object({ bytes: z.number(), unpacked: z.number(), files: z.int(), posts: z.int() }),
  imports: z.array(
    z.object({
      id: z.string(),
      created: z.number(),
      actor: z.string(),
      files: z.array(z.string()),
      state: z.enum(['waiting', 'done', 'failed']),
      report: importReport.nullable(),
      problem: z.string().nullable(),
    }),
  ),
});

export type Overview = z.output<typeof overview>;
export type Support = z.output<typeof support>;
export type MemberRow = z.output<typeof memberRow>;
export type MemberDetail = z.output<typeof memberDetail>;
export type Recommendations = z.output<typeof recommendations>;
export type QueuedPost = z.output<typeof queuedPost>;
export type Labelling = z.output<typeof labelling>;
export type Sources = z.output<typeof sources>;
