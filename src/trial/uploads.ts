// What a phone sends. Times are instants on the phone's own clock, which the server corrects by `sent`.

import { z } from 'zod';
import { listOf } from '../core/lists.ts';
import { EVENT_KINDS, MOTION_CHANNELS, TRIGGERS } from '../core/records.ts';
import { HOUR, zoneNamed } from '../core/time.ts';
import { answers, slug } from './items.ts';
import { timeOfDay } from './protocol.ts';

const MOST_RECORDS = 200;
const MOST_READINGS = 20_000;
export const PAUSES = ['busy', 'driving'] as const;

function isZone(name: string): boolean {
  try {
    return Boolean(zoneNamed(name));
  } catch {
    return false;
  }
}

const recordId = z.uuid();
export const instant = z
  .int()
  .min(0)
  .max(Date.UTC(2100, 0, 1));
const promptId = z.string().max(80);

export const settings = z.object({
  timezone: z.string().max(60).refine(isZone, 'Not a time zone'),
  /** `sleeps` may be after midnight. */
  wakes: timeOfDay,
  sleeps: timeOfDay,
  quitDate: z.iso.date().nullable(),
  /** False stops prompts, and nothing else. */
  prompts: z.boolean(),
});
export type Settings = z.output<typeof settings>;

const common = { id: recordId, time: instant };
const readings = listOf(z.number().min(-1e7).max(1e7).nullable(), 0, MOST_READINGS);

export const record = z.discriminatedUnion('kind', [
  /** `time` may be back-dated. */
  z.object({
    ...common,
    kind: z.literal('event'),
    event: z.enum(EVENT_KINDS),
    level: z.int().min(1).max(5).optional(),
  }),
  /** Takes back an event, whichever of the two arrives first. */
  z.object({ ...common, kind: z.literal('undo'), target: recordId }),
  z.object({
    ...common,
    kind: z.literal('answers'),
    /** A survey of that version of the protocol, or `baseline`. */
    survey: slug,
    protocolVersion: z.int().min(1),
    answers,
    /** What it answers: a prompt, or the event that it followed. */
    prompt: promptId.optional(),
    event: recordId.optional(),
    /** A part that the person has not consented to is dropped, and the rest is kept. */
    photo: z
      .object({
        features: z
          .object({
            backbone: z.string().regex(/^[0-9a-f]{64}$/),
            values: listOf(z.number().min(-1e7).max(1e7), 1, 4096),
          })
          .optional(),
        jpeg: z.base64().max(4e6).optional(),
      })
      .optional(),
  }),
  z.object({
    ...common,
    kind: z.literal('motion'),
    /** Why the app was open: `report` to log something, a prompt's trigger, or else `continuous`. */
    trigger: z.enum(TRIGGERS),
    /** Whole milliseconds after `time`, up to an hour, one for each reading. */
    offsets: listOf(z.int().min(0).max(HOUR), 1, MOST_READINGS),
    /** As `devicemotion` gives them; the server converts. Rotation is in degrees a second. */
    source: z.enum(['devicemotion', 'devicemotion-ios']),
    channels: z.partialRecord(z.enum(MOTION_CHANNELS), readings),
  }),
  z.object({ ...common, kind: z.literal('settings'), changes: settings.partial() }),
  z.object({ ...common, kind: z.literal('postpone'), prompt: promptId }),
  /** Holds back pushes and randomisation from `time` on. It replaces the one before, so 0 minutes resumes. */
  z.object({
    ...common,
    kind: z.literal('pause'),
    minutes: z.int().min(0).max(10_080),
    why: z.enum(PAUSES),
  }),
  z.object({
    ...common,
    kind: z.literal('support'),
    action: z.enum(['asked', 'opened', 'rated']),
    /** The id of the support that was sent, or of the record that asked for some. */
    support: promptId,
    /** With `asked`: the message that the phone chose. */
    message: slug.optional(),
    /** With `rated`. */
    helped: z.boolean().optional(),
  }),
]);

/** Records are checked one by one, so that a bad one blocks no other. */
export const upload = z.object({
  sent: instant,
  records: z.array(z.unknown()).max(MOST_RECORDS),
});

/** Accepted means on disk, now or earlier. A rejected record will never be accepted. */
export const receipt = z.object({
  accepted: z.array(z.string()),
  rejected: z.array(z.object({ id: z.string(), reason: z.string() })),
});

export type PhoneRecord = z.output<typeof record>;
export type Pause = { until: number; why: (typeof PAUSES)[number] };
export type Receipt = z.output<typeof receipt>;
