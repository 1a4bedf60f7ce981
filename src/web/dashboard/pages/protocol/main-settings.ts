// The settings that most studies change, in words. Everything else is in the full text.

import { inWords } from '../../../../core/text.ts';
import type { Item } from '../../../../trial/items.ts';
import type { Protocol } from '../../../../trial/protocol.ts';
import type { Path } from './yaml.ts';

export interface Setting {
  path: Path;
  label: string;
  kind: 'line' | 'paragraph' | 'essay' | 'number' | 'numbers' | 'tick' | 'staff';
  hint?: string;
}

export interface Group {
  title: string;
  note?: string;
  /** Long, and so folded away at first. */
  isFolded?: boolean;
  settings: Setting[];
}

function setting(kind: Setting['kind'], key: string, label: string, hint?: string): Setting {
  return {
    kind,
    label,
    hint,
    path: key.split('.').map((part) => (/^\d+$/.test(part) ? Number(part) : part)),
  };
}

function contacts({ contacts: { crisis } }: Protocol): Setting[] {
  const lines = [['quitline', 'Quitline'], ...crisis.map((_, i) => [`crisis.${i}`, `Crisis line ${i + 1}`])];
  return [
    setting('paragraph', 'title', 'Title'),
    setting('paragraph', 'contacts.team', 'How to reach the study team'),
    ...lines.flatMap(([key, name]) => [
      setting('line', `contacts.${key}.name`, name),
      setting('line', `contacts.${key}.phone`, `${name}: number`),
    ]),
    setting('line', 'currency', 'Currency', 'For money saved, such as GBP.'),
  ];
}

function schedules(protocol: Protocol): Setting[] {
  return Object.entries(protocol.schedules).flatMap(([id, { trigger }]) => [
    trigger === 'random'
      ? setting(
          'number',
          `schedules.${id}.per_day`,
          `${inWords(id)}: times a day`,
          'At random, in waking hours.',
        )
      : setting('line', `schedules.${id}.at`, `${inWords(id)}: when`, 'A time such as 20:30, or bedtime.'),
    setting('number', `schedules.${id}.expires_minutes`, `${inWords(id)}: minutes open`),
  ]);
}

function support({ intervention: rule }: Protocol): Setting[] {
  if (!rule) return [];
  return [
    setting(
      'number',
      'intervention.probability',
      'Chance of a message',
      'At each randomised moment, up to 1.',
    ),
    rule.threshold === undefined
      ? setting(
          'number',
          'intervention.alerts_per_day',
          'Riskiest moments a day',
          'About this many are randomised.',
        )
      : setting('number', 'intervention.threshold', 'Least risk to randomise', 'From 0 to 1.'),
    setting('number', 'intervention.availability.daily_cap', 'Most in a day', 'With or without a message.'),
    setting('number', 'intervention.availability.min_gap_minutes', 'Least gap', 'Minutes between two.'),
    setting('number', 'intervention.decision_points.every_minutes', 'Decision point interval', 'In minutes.'),
    ...(rule.outcome
      ? [
          setting(
            'number',
            'intervention.outcome.window_minutes',
            'Outcome window',
            'Minutes until it is asked.',
          ),
        ]
      : []),
    setting('tick', 'intervention.control_arm', 'Control arm', 'Half the people get no messages.'),
  ];
}

function questions(title: string, key: string, items: Pick<Item, 'id'>[]): Group {
  return {
    title,
    isFolded: true,
    settings: items.map(({ id }, i) => setting('paragraph', `${key}.${i}.question`, inWords(id))),
  };
}

export function mainSettings(protocol: Protocol): Group[] {
  const groups: Group[] = [
    {
      title: 'Study and contacts',
      note: 'Participants see all of these. Give your own country’s helplines.',
      settings: contacts(protocol),
    },
    {
      title: 'Consent',
      note: 'A template’s wording is a draft for your ethics committee.',
      settings: [
        setting('essay', 'consent.information', 'Information for participants'),
        ...Object.keys(protocol.consent.kinds).map((kind) =>
          setting('paragraph', `consent.kinds.${kind}`, `What is collected: ${inWords(kind).toLowerCase()}`),
        ),
      ],
    },
    {
      title: 'Length',
      settings: [
        setting('number', 'baseline_days', 'Baseline days', 'Fixed once anyone has joined.'),
        setting('number', 'quit_window_days', 'Quit window days', 'From the baseline to the quit date.'),
        setting('number', 'follow_up_days', 'Follow-up days', 'From the quit date to the end.'),
        ...(protocol.follow_ups
          ? [
              setting(
                'numbers',
                'follow_ups.days',
                'Follow-up surveys',
                'Days after the quit date, with commas.',
              ),
            ]
          : []),
      ],
    },
    { title: 'When surveys are asked', settings: schedules(protocol) },
    { title: 'Support at risky moments', settings: support(protocol) },
    {
      title: 'Who is alerted',
      note: 'Each person also turns on notifications, under Your account.',
      settings: (protocol.alerts ?? []).map(({ survey, item, answers }, i) =>
        setting('staff', `alerts.${i}.notify`, `When ${item} in ${survey} is ${answers.join(' or ')}`),
      ),
    },
    questions('Questions: who can join', 'eligibility', protocol.eligibility),
    questions('Questions: on joining', 'baseline', protocol.baseline),
    ...Object.entries(protocol.surveys).map(([id, { title, items }]) =>
      questions(`Questions: ${title}`, `surveys.${id}.items`, items),
    ),
  ];
  return groups.filter(({ settings }) => settings.length > 0);
}
