// The bodies that the participant's app sends and gets.
import { z } from 'zod';
import { EVENT_KINDS } from '../core/records.ts';
import { CUES } from '../signals/risk/cues.ts';
import { answers } from '../trial/items.ts';
import { CONSENT_KINDS, protocolSchema } from '../trial/protocol.ts';
import { instant, PAUSES, settings } from '../trial/uploads.ts';

/** 20 of Crockford's base-32 digits. Letter case, spaces and hyphens do not matter. */
const code = z.string().max(60);
/** 32 random bytes in base64url, made and stored by the phone before it asks, so that asking again is safe. */
const deviceToken = z.string().regex(/^[\w-]{43}$/);

export const consent = z.object({
  version: z.int(),
  kinds: z.array(z.enum(CONSENT_KINDS)).max(CONSENT_KINDS.length),
});

export const invitationRequest = z.object({ invitation: code });
export const invitationOffer = z.object({ protocol: protocolSchema, protocolVersion: z.int(), now: instant });

export const joinRequest = z.object({
  invitation: code,
  deviceToken,
  /** Made by the phone too, and shown to the person. */
  recoveryCode: code,
  eligibility: z.record(z.string(), z.boolean()),
  consent,
  settings: settings.omit({ prompts: true }),
});

export const recoverRequest = z.object({ recoveryCode: code, deviceToken });

const MODEL_KINDS = ['backbone', 'photos', 'sensors'] as const;

export const participantState = z.object({
  /** The server's clock, which prompts follow. */
  now: instant,
  participant: z.string(),
  status: z.enum(['active', 'withdrawn']),
  protocol: protocolSchema,
  protocolVersion: z.int(),
  startDate: z.string(),
  consent,
  settings,
  baseline: answers.nullable(),
  /** Those not yet expired, up to about two days ahead. A postponed one has its new times. */
  prompts: z.array(
    z.object({
      id: z.string(),
      survey: z.string(),
      trigger: z.enum(['random', 'scheduled']),
      due: instant,
      expires: instant,
      answered: z.boolean(),
      /** By how much it can still be put off; 0 once it has been. */
      postponeMinutes: z.int(),
      /** An outcome survey asks about the time from here on, which `{since}` in a question stands for. */
      since: instant.optional(),
    }),
  ),
  /** All that were not undone, in order. `place` is the option chosen in the survey that followed. */
  events: z.array(
    z.object({
      id: z.string(),
      time: instant,
      event: z.enum(EVENT_KINDS),
      level: z.int().optional(),
      place: z.string().optional(),
      /** A craving that was rated in a survey. As an answer, it cannot be undone. */
      inSurvey: z.literal(true).optional(),
    }),
  ),
  /**
   * What this person's phone may load now, from /api/me/models/{id}/{file}. `photos` and `sensors` are here
   * only in a phase that shows risk, and `outputs` are those that beat their baselines.
   */
  models: z.partialRecord(z.enum(MODEL_KINDS), z.object({ id: z.string(), outputs: z.array(z.string()) })),
  /** Only in a study with an intervention. */
  support: z
    .object({
      pause: z.object({ until: instant, why: z.enum(PAUSES) }).nullable(),
      /** What was sent and has not expired. `message` is an id in the protocol. */
      sent: z.array(
        z.object({
          id: z.string(),
          time: instant,
          expires: instant,
          message: z.string(),
          reasons: z.array(z.object({ cue: z.enum(CUES), text: z.string() })),
          opened: z.boolean(),
          helped: z.boolean().nullable(),
        }),
      ),
      /** The ids of the messages sent or asked for lately, oldest first. */
      recent: z.array(z.string()),
    })
    .optional(),
  /** The VAPID public key. */
  pushKey: z.string(),
  sensorLogger: z.object({ lastReceived: instant.nullable(), lastProblem: z.string().nullable() }).nullable(),
});

export const pushSubscription = z.object({
  endpoint: z.url().max(2000),
  keys: z.object({ p256dh: z.string().regex(/^[\w-]{87}=?$/), auth: z.string().regex(/^[\w-]{22}(==)?$/) }),
});

/** `standardised` is the app's "Standardise Units & Frames", which its messages do not reveal. */
export const sensorLoggerRequest = z.object({
  platform: z.enum(['android', 'ios']),
  standardised: z.boolean(),
});
export const sensorLoggerAddress = z.object({ path: z.string() });

export const problem = z.object({
  code: z.enum([
    'bad-request',
    'unauthorised',
    'forbidden',
    'not-found',
    'invitation-used',
    'conflict',
    'not-eligible',
    'withdrawn',
    'too-large',
    'too-many',
    'failed',
  ]),
  /** Fit to show. */
  message: z.string(),
});

export type Consent = z.output<typeof consent>;
export type InvitationOffer = z.output<typeof invitationOffer>;
export type JoinRequest = z.output<typeof joinRequest>;
export type ParticipantState = z.output<typeof participantState>;
export type Problem = z.output<typeof problem>;
