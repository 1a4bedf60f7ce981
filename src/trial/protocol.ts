import { z } from 'zod';
import { EVENT_KINDS } from '../core/records.ts';
import { answerColumns, fits } from './answers.ts';
import { alert, followUps, intervention } from './intervention.ts';
import { trialFaults } from './intervention-faults.ts';
import { answerValue, type Item, item, minutes, slug, wording } from './items.ts';
import { PHASES } from './phases.ts';

/** `reports` is logs and answers, without which nobody can take part. */
export const CONSENT_KINDS = ['reports', 'motion', 'photo_features', 'photos', 'forum'] as const;
export type ConsentKind = (typeof CONSENT_KINDS)[number];

export const timeOfDay = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'Write a time of day such as "08:30"');

const days = z.int().min(0).max(3650);
const phone = z
  .string({ error: 'Put the number in quotes' })
  .regex(/^\+?[\d ()-]{3,25}$/, 'Write a number that can be dialled');
const contact = z.strictObject({ name: wording, phone });

/** A photo's label is 1 where the item has one of these answers. */
const labelRule = z.strictObject({
  item: slug,
  yes: z.array(answerValue).min(1),
});

const survey = z.strictObject({
  title: wording,
  items: z.array(item).min(1).max(100),
  /** Asks for a photo of the surroundings first. `location` names the item that says where. */
  photo: z
    .strictObject({
      smoking: labelRule,
      craving: labelRule,
      permitted: labelRule,
      outside: labelRule,
      location: slug,
    })
    .partial()
    .optional(),
});

const timing = {
  survey: slug,
  phases: z.array(z.enum(PHASES)).min(1),
  expires_minutes: minutes.default(60),
  /** A prompt can be put off once, by this much. */
  postpone_minutes: minutes.default(20),
};

const schedule = z.discriminatedUnion('trigger', [
  /** One in each equal part of the waking day. */
  z.strictObject({ ...timing, trigger: z.literal('random'), per_day: z.int().min(1).max(24) }),
  /** `bedtime` is an hour before the person goes to sleep. Other times are moved into waking hours. */
  z.strictObject({
    ...timing,
    trigger: z.literal('scheduled'),
    at: z.union([z.literal('bedtime'), timeOfDay]),
  }),
]);

function phase(log: (typeof EVENT_KINDS)[number][]) {
  return z
    .strictObject({
      /** The buttons on the first screen. */
      log: z.array(z.enum(EVENT_KINDS)).default(log),
      /** The survey that follows each cigarette or lapse. */
      after_smoking: slug.optional(),
      /** Showing risk is an intervention. */
      show_risk: z.boolean().default(false),
    })
    .prefault({});
}

const shape = z.strictObject({
  format: z.literal(1).default(1),
  id: z.string().regex(/^[a-z0-9][a-z0-9-]{0,39}$/, 'Use up to 40 small letters, digits and hyphens'),
  title: wording,
  simulated: z.boolean().default(false),
  currency: z.string().regex(/^[A-Z]{3}$/, 'Use a code such as GBP'),
  contacts: z.strictObject({ team: wording, quitline: contact, crisis: z.array(contact).min(1) }),
  eligibility: z.array(z.strictObject({ id: slug, question: wording, must_be: z.boolean() })).default([]),
  consent: z.strictObject({
    /** Raising it asks everyone again. */
    version: z.int().min(1),
    information: wording,
    /** What each kind of data is. A kind that is not here is never collected. */
    kinds: z.strictObject({
      reports: wording,
      motion: wording.optional(),
      photo_features: wording.optional(),
      photos: wording.optional(),
      forum: wording.optional(),
    }),
  }),
  baseline: z.array(item).max(100).default([]),
  baseline_days: days.min(1),
  quit_window_days: days.default(5),
  /** From the quit date. With 0 nobody quits, and the study ends with the baseline. */
  follow_up_days: days,
  phases: z
    .strictObject({
      baseline: phase(['smoke']),
      quit_window: phase(['smoke']),
      after_quit: phase(['lapse', 'craving']),
    })
    .prefault({}),
  surveys: z.record(slug, survey).default({}),
  schedules: z.record(slug, schedule).default({}),
  privacy: z.strictObject({ upload_photos: z.boolean().default(false) }).prefault({}),
  intervention: intervention.optional(),
  follow_ups: followUps.optional(),
  alerts: z.array(alert).optional(),
});

/** The columns that an export puts beside the answers. */
const RESERVED =
  'participant time survey id received trigger prompt after_event protocol_version timezone quit_date joined status hsi'.split(
    ' ',
  );

export type Fault = [path: (string | number)[], message: string];

function* itemFaults(items: Item[], path: string[]): Generator<Fault> {
  const columns = [...RESERVED];
  for (const [index, own] of items.entries()) {
    const names = [own.id, ...(own.type === 'choices' ? Object.keys(answerColumns([own], {})) : [])];
    const taken = names.find((name) => columns.includes(name));
    if (taken) yield [[...path, index, 'id'], `The name ${taken} is taken`];
    if ('options' in own && new Set(own.options.map(({ id }) => id)).size < own.options.length)
      yield [[...path, index, 'options'], 'Two options have one id'];
    if (own.type === 'number' && own.min > own.max) yield [[...path, index, 'min'], 'It is above max'];
    columns.push(...names);
  }
}

function* faultsOf({ baseline, surveys, schedules, phases, consent, privacy }: Protocol): Generator<Fault> {
  yield* itemFaults(baseline, ['baseline']);
  for (const [name, { items, photo }] of Object.entries(surveys)) {
    if (name === 'baseline') yield [['surveys', name], 'The name baseline is taken'];
    yield* itemFaults(items, ['surveys', name, 'items']);
    if (photo && !consent.kinds.photo_features && !consent.kinds.photos)
      yield [['surveys', name, 'photo'], 'A photo needs photo_features or photos in consent.kinds'];
    for (const [label, rule] of Object.entries(photo ?? {})) {
      const source = items.find(({ id }) => id === (typeof rule === 'string' ? rule : rule.item));
      if (!source) yield [['surveys', name, 'photo', label], 'This survey has no such item'];
      else if (typeof rule !== 'string' && !rule.yes.every((value) => fits(source, value)))
        yield [['surveys', name, 'photo', label, 'yes'], `These are not answers to ${source.id}`];
    }
  }
  const uses = [
    ...Object.entries(schedules).map(([name, own]) => [['schedules', name, 'survey'], own.survey] as const),
    ...Object.entries(phases).map(
      ([name, own]) => [['phases', name, 'after_smoking'], own.after_smoking] as const,
    ),
  ];
  for (const [path, name] of uses)
    if (name && !Object.hasOwn(surveys, name)) yield [[...path], `There is no survey ${name}`];
  if (privacy.upload_photos !== Boolean(consent.kinds.photos))
    yield [
      ['privacy', 'upload_photos'],
      'Uploading photos takes both this setting and photos in consent.kinds',
    ];
}

export const protocolSchema = shape.superRefine((protocol, context) => {
  for (const [path, message] of [...faultsOf(protocol), ...trialFaults(protocol)])
    context.addIssue({ code: 'custom', path, message });
});

export type Protocol = z.output<typeof shape>;
export type Survey = z.output<typeof survey>;
export type Schedule = z.output<typeof schedule>;
