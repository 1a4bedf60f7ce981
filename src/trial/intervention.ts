// The parts of a study.yaml that make it a trial.
import { z } from 'zod';
import { answerValue, minutes, slug } from './items.ts';
import { PHASES } from './phases.ts';
import { MESSAGE_LIBRARY } from './support/library.ts';
import { message } from './support/messages.ts';

/** What is logged of each decision point before its assignment, and so may be a covariate. */
export const TAILORING = ['risk', 'hour', 'days_since_quit', 'recent_lapse'] as const;

export const intervention = z.strictObject({
  phases: z.array(z.enum(PHASES)).min(1).default(['after_quit']),
  decision_points: z
    .strictObject({
      every_minutes: minutes.min(5).default(60),
      /** There is also one as soon as any of these is answered. */
      after_surveys: z.array(slug).default([]),
    })
    .prefault({}),
  /** Both count every randomisation, with or without a message, since each brings an outcome survey. */
  availability: z
    .strictObject({ min_gap_minutes: minutes.default(120), daily_cap: z.int().min(1).max(48).default(4) })
    .prefault({}),
  /** The least risk at which to randomise, or else about how many of a person's riskiest points a day. */
  threshold: z.number().min(0).max(1).optional(),
  alerts_per_day: z.number().positive().max(48).optional(),
  /** Of a message at an available point. 1 makes it a service and no trial. */
  probability: z.number().gt(0).max(1).default(0.5),
  /** The techniques in use; by default all. */
  options: z.array(slug).min(1).optional(),
  /** Asked `window_minutes` after each randomisation, whatever its assignment. */
  outcome: z
    .strictObject({
      survey: slug,
      item: slug,
      window_minutes: minutes.default(60),
      expires_minutes: minutes.default(60),
    })
    .optional(),
  /** A point reached later than this is logged as missed, and a message is not sent later than this. */
  stale_minutes: minutes.default(15),
  /** Half the people get the surveys and no messages. */
  control_arm: z.boolean().default(false),
  /** The primary analysis: tailoring columns or baseline questions. */
  analysis: z
    .strictObject({ moderators: z.array(slug).default([]), controls: z.array(slug).default([]) })
    .prefault({}),
  /** The library is copied in, so that an upgrade cannot change a running trial. */
  messages: z.array(message).min(1).max(500).prefault(MESSAGE_LIBRARY),
});

/** The yes-or-no questions that a follow-up survey must ask. */
export const FOLLOW_UP_ITEMS = { week: 'smoked_7_days', sinceGrace: 'smoked_since_grace' } as const;

export const followUps = z.strictObject({
  survey: slug,
  /** After the quit date. */
  days: z.array(z.int().min(1).max(3650)).min(1).max(20),
  open_days: z.int().min(1).max(60).default(7),
  /** Smoking in this many days from the quit date does not end prolonged abstinence. */
  grace_days: z.int().min(0).max(60).default(14),
  /** A reading of this or more counts as smoking. */
  carbon_monoxide_ppm: z.number().positive().max(100).default(10),
});

/** Any of these answers alerts the staff named. */
export const alert = z.strictObject({
  survey: slug,
  item: slug,
  answers: z.array(answerValue).min(1),
  notify: z.array(z.string().trim().min(1).max(80)).min(1),
});

export type Intervention = z.output<typeof intervention>;
export type FollowUps = z.output<typeof followUps>;
export type AlertRule = z.output<typeof alert>;
