import { group, number, words } from './flags.node.ts';

const columnOrNumber = (text: string): string | number => (/^[\d.]+$/.test(text) ? number(text) : text);
const columnsOrNone = (text: string): string[] => (/^(none)?$/.test(text) ? [] : words(text));

export const EFFECT = [
  ...group('Analysis:', [
    [
      '--moderators <a,b>',
      'what the effect may vary with, or none (default: as in study.yaml)',
      columnsOrNone,
    ],
    ['--controls <a,b>', 'what foretells the outcome, or none (default: as in study.yaml)', columnsOrNone],
    ['--method <name>', 'wcls, emee or emee2 (default: emee for outcomes of 0 or 1, else wcls)'],
    ['--numerator <p>', 'the probability in the numerator of the weights (default: 0.5)', number],
    ['--correction <when>', 'for small samples: always, never or auto (wcls up to 50 people, emee always)'],
  ]),
  ...group('Columns, each by default named as its option:', [
    ['--participant <column>', 'who'],
    ['--time <a,b>', 'what tells a person’s decision points apart', words],
    ['--available <column>', '1 where they could be randomised; or 1 itself, if always', columnOrNumber],
    ['--probability <column>', 'the chance of treatment; or that number itself', columnOrNumber],
    ['--treated <column>', '1 where a prompt was assigned'],
    ['--outcome <column>', 'the proximal outcome, empty if unknown'],
  ]),
];

const numbers = (text: string): number[] => words(text).map(number);

export const ABSTINENCE = group('Follow-ups, by default as in study.yaml:', [
  ['--days <a,b>', 'when they are, after the quit date', numbers],
  ['--open-days <n>', 'how long each can be answered (default: 7)', number],
  ['--grace-days <n>', 'days from the quit date in which smoking is forgiven (default: 14)', number],
  ['--ppm <n>', 'carbon monoxide that counts as smoking (default: 10)', number],
  ['--as-of <date>', 'when the data end (default: the data lock, the export or the latest record)'],
  ['--ignore-logs', 'believe an answer that the person’s own log contradicts'],
]);

export const POWER = [
  ...group('What to detect:', [
    ['--outcome <kind>', 'binary (default) or continuous'],
    [
      '--effect <x>',
      'relative risk (default: 0.8), or difference in standard deviations (default: 0.1)',
      number,
    ],
    ['--rate <p>', 'chance of a binary outcome without a prompt (default: 0.1)', number],
    ['--effect-spread <x>', 'standard deviation of the effect between people (default: 0.1)', number],
    ['--icc <x>', 'share of the outcome’s variance that is between people (default: 0.1)', number],
  ]),
  ...group('The trial:', [
    ['--days <n>', 'of randomising (default: 28)', number],
    ['--per-day <n>', 'randomised points a person a day (default: 3)', number],
    ['--probability <p>', 'of a prompt at each (default: 0.5)', number],
    ['--answered <p>', 'share of outcomes that are known (default: 0.7)', number],
  ]),
  ...group('Options:', [
    ['--power <p>', 'to reach (default: 0.8)', number],
    ['--people <a,b>', 'give the power of these sizes instead', numbers],
    ['--trials <n>', 'simulated at each size (default: 1000)', number],
    ['--seed <n>', 'default: 1', number],
  ]),
];
