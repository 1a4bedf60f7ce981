// What each table and each fixed column of an export means. A question's column is described by its protocol.
import { CHANNELS, EVENT_KINDS, TRIGGERS } from '../../core/records.ts';
import { COURSES, RELATIONS, SEVERITIES } from '../../trial/observations.ts';
import { ARMS, UNAVAILABLE } from '../../trial/support/availability.ts';
import { PAUSES } from '../../trial/uploads.ts';

/** A `flag` is 1 or 0, a `time` is in UTC, and a `date` is local. */
export const COLUMN_TYPES = ['text', 'integer', 'number', 'flag', 'time', 'date', 'numbers'] as const;
export type ColumnType = (typeof COLUMN_TYPES)[number];

export interface Meaning {
  type: ColumnType;
  meaning: string;
  unit?: string;
  values?: string;
}

export function listed(values: readonly string[] | Record<string, string>): string {
  return (Array.isArray(values) ? values : Object.entries(values).map((pair) => pair.join(' = '))).join('; ');
}

const text = (meaning: string, values?: Parameters<typeof listed>[0]): Meaning => ({
  type: 'text',
  meaning,
  values: values && listed(values),
});
const time = (meaning: string): Meaning => ({ type: 'time', meaning, unit: 'UTC' });
const date = (meaning: string): Meaning => ({ type: 'date', meaning });
const integer = (meaning: string, unit?: string): Meaning => ({ type: 'integer', meaning, unit });
const number = (meaning: string, unit?: string): Meaning => ({ type: 'number', meaning, unit });
export const flag = (meaning: string): Meaning => ({ type: 'flag', meaning, values: '1 = yes; 0 = no' });

/** Unless a table says otherwise. */
export const COMMON_COLUMNS: Record<string, Meaning> = {
  participant: text('The person’s id, made at random'),
  id: text('The record’s id'),
  time: time('When it happened'),
  received: time('When the server got it'),
  trigger: text('Why it was taken', TRIGGERS),
  timezone: text('An IANA time zone'),
  quit_date: date('The first day meant to be smoke-free'),
  event: text('What was logged', EVENT_KINDS),
  level: integer('A craving’s strength, from 1 to 5'),
  survey: text('The survey’s name in the protocol'),
  protocol_version: integer('The version of the protocol in force; each is in the log folder'),
  delivery: text('How it went out', {
    pushed: 'a push service took it',
    'in-app': 'shown only in the app',
    unknown: 'the push may or may not have gone',
    refused: 'the push service refused it',
    missed: 'it had expired before it could be sent',
  }),
  message: text('The id of a message in the protocol'),
  helped: flag('Whether they said that the message helped'),
  note: text('What staff wrote'),
  entered_by: text('Who first entered it'),
};

const SENSORS: Record<string, [meaning: string, unit: string]> = {
  acc: ['Acceleration with gravity', 'm/s²'],
  gyro: ['Rotation', 'rad/s'],
  mag: ['Magnetic field', 'µT'],
  light: ['Light', 'lux'],
};

function channel(name: string): [string, Meaning] {
  const [sensor, axis] = name.split('_');
  const [meaning, unit] = SENSORS[sensor];
  return [name, number(axis ? `${meaning}, on the phone’s ${axis} axis` : meaning, unit)];
}

export const TABLE_MEANINGS: Record<string, [about: string, columns?: Record<string, Meaning>]> = {
  participants: [
    'Each person, with their baseline answers',
    {
      timezone: text('Their IANA time zone on joining'),
      joined: time('When they joined'),
      status: text('Whether they have withdrawn', ['active', 'withdrawn']),
      hsi: integer('Heaviness of Smoking Index, from 0 to 6'),
      arm: text('Their arm; empty before their first randomisation, and in a blinded export', ARMS),
    },
  ],
  timezones: ['Each change of time zone', { time: time('From when') }],
  events: ['Cigarettes, lapses and cravings, less those taken back'],
  surveys: [
    'Each survey answered, with a column for each question',
    {
      prompt: text('The id of the prompt that it answers'),
      after_event: text('The id of the event that it followed'),
    },
  ],
  photos: [
    'Each photo, with labels from its survey',
    {
      file: text('Its path in the export; empty if it stayed on the phone'),
      location: text('Where they said they were'),
      smoking: flag('Whether they were smoking'),
      craving: flag('Whether their craving was high'),
      permitted: flag('Whether smoking was permitted there'),
      outside: flag('Whether they were outside'),
    },
  ],
  photo_features: [
    'What a phone computed from each photo',
    {
      id: text('The photo’s id'),
      backbone: text('The hash of the network that computed them'),
      features: { type: 'numbers', meaning: 'That network’s output' },
    },
  ],
  sensors: [
    'Each reading of a phone’s sensors',
    { source: text('The app and platform that took it'), ...Object.fromEntries(CHANNELS.map(channel)) },
  ],
  decisions: [
    'Each decision point, with its assignment and outcome',
    {
      time: time('When it was decided, from all that had been received by then'),
      due: time('When it was due'),
      available: flag('Whether the person was randomised'),
      reason: text('Why they were not', UNAVAILABLE),
      probability: number('The chance of a message; 0 where unavailable'),
      treated: flag('Whether a message was assigned, delivered or not'),
      outcome: number('The answer to the outcome question, with yes as 1; empty if unanswered'),
      outcome_time: time('When that was answered'),
      option: text('The message’s technique'),
      delivered: flag('Whether the message was pushed or opened; empty if unknown or none was assigned'),
      opened: flag('Whether the message was opened; empty if none was assigned'),
      risk: number('The estimated chance of smoking within the horizon'),
      threshold: number('The least risk at which to randomise'),
      hour: number('The local time of day', 'hours'),
      days_since_quit: integer('Local days since the quit date; negative before it', 'days'),
      recent_lapse: flag('Whether they were known to have lapsed lately'),
      model_version: text('The risk model’s id, or unfitted for the rule that serves before training'),
    },
  ],
  carbon_monoxide: ['Each breath test', { ppm: number('Carbon monoxide in exhaled air', 'ppm') }],
  posts: ['Each forum post'],
  authors: ['Each forum member'],
  prompts: [
    'Each survey prompt that came due, answered or not',
    {
      id: text('The prompt’s id'),
      due: time('When it opened'),
      expires: time('When it closed'),
      postponed: time('When it was put off to'),
      cancelled: flag('Whether it was called off, as on withdrawal'),
      answer: text('The id of its row in surveys; empty if unanswered'),
    },
  ],
  undone: ['Events that were logged and taken back'],
  settings: [
    'Each change to a person’s settings; an empty cell did not change',
    {
      wakes: text('When they wake, in local time'),
      sleeps: text('When they go to sleep, in local time'),
      prompts: flag('Whether prompts are on'),
    },
  ],
  consents: [
    'Each consent and withdrawal',
    {
      version: integer('The version of the consent text'),
      kinds: text('The kinds of data agreed to, or withdrawn'),
    },
  ],
  rejections: ['Uploads that the server turned down', { reason: text('Why') }],
  support: [
    'Help that was asked for, opened or rated',
    {
      action: text('What they did', ['asked', 'opened', 'rated']),
      support: text('The id of the support sent, or of the record that asked for it'),
    },
  ],
  pauses: [
    'Each pause of prompts',
    { minutes: integer('Its length; 0 ends the one before', 'minutes'), why: text('Their reason', PAUSES) },
  ],
  alerts: [
    'Answers that alerted staff',
    {
      item: text('The question’s id'),
      answer: text('The answer'),
      acknowledged: time('When staff acknowledged it'),
      acknowledged_by: text('Who did'),
    },
  ],
  adverse_events: [
    'Each adverse event that staff recorded',
    {
      time: time('When it began'),
      severity: text('Its intensity', SEVERITIES),
      serious: flag('Whether staff judged it serious'),
      related: text('Whether staff judged it related to the study', RELATIONS),
      course: text('How it stands', COURSES),
    },
  ],
  payments: [
    'Each payment that staff recorded',
    { amount: number('The amount, in the currency beside it'), currency: text('An ISO 4217 code') },
  ],
  corrections: [
    'Each correction to a breath test, adverse event or payment',
    {
      time: time('When it was corrected'),
      observation: text('The id of the entry'),
      kind: text('The kind of entry', ['carbon_monoxide', 'adverse_event', 'payment']),
      removed: flag('Whether the entry was removed'),
      reason: text('Why'),
      corrected_by: text('Who corrected it'),
      former: text('What it said before, as JSON'),
    },
  ],
};
