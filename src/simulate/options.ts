import { z } from 'zod';

const share = z.number().min(0).max(1);

export const simulateOptions = z.strictObject({
  seed: z
    .int()
    .min(0)
    .max(2 ** 32 - 1)
    .default(1),
  people: z.int().min(1).max(10_000).default(8),
  baselineDays: z.int().min(1).max(365).default(14),
  /** With 0 nobody quits. */
  afterDays: z.int().min(0).max(730).default(14),
  /** The days of the baseline on which people also take photos. */
  photoDays: z.int().min(0).default(14),
  /** Of the forum. With 0 there is none. */
  members: z.int().min(0).max(100_000).default(60),
  /** The share of events that the planted signal precedes. */
  strength: share.default(0.7),
  /** How closely events keep to each person's usual hours. */
  routine: share.default(0.7),
  /** The share of reports for which the phone is seen being picked up. */
  pickup: share.default(1),
  /** A micro-randomised trial, in place of the sensors, photos and forum. */
  trial: z.boolean().default(false),
  /** The planted effect: smoking in the hour after a message, over smoking without one. */
  riskRatio: share.default(0.7),
  /** The share of otherwise unlogged lapses that are logged after a message is opened. */
  reportingBias: share.default(0.9),
  controlArm: z.boolean().default(false),
});

export type Simulation = z.output<typeof simulateOptions>;

export const QUIT_WINDOW_DAYS = 5;
