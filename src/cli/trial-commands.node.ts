import type * as Trial from '../api/trial/index.node.ts';
import type { RunHooks } from '../core/progress.ts';
import { group, number, READING, words } from './flags.node.ts';
import { type AddCommand, asJson } from './running.node.ts';
import { inTerminal } from './terminal.node.ts';

type Printer = typeof import('./print-trial.node.ts');

const columnOrNumber = (text: string): string | number => (/^[\d.]+$/.test(text) ? number(text) : text);
const columnsOrNone = (text: string): string[] => (/^(none)?$/.test(text) ? [] : words(text));

const EFFECT = [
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

/** Loads none of the signals, which would take longer than most of these commands do. */
async function report<Result>(
  json: boolean | undefined,
  compute: (api: typeof Trial, hooks: RunHooks) => Promise<Result>,
  describe: (print: Printer, result: Result) => string,
): Promise<void> {
  const result = await inTerminal(async (hooks) =>
    compute(await import('../api/trial/index.node.ts'), hooks),
  );
  process.stdout.write(json ? asJson(result) : describe(await import('./print-trial.node.ts'), result));
}

export function addTrialCommands(command: AddCommand): void {
  command('effect <study>', 'estimate the causal effect of prompts, from a study or a table of decisions', [
    ...EFFECT,
    ...READING,
  ])
    .option('--json', 'print JSON')
    .option('--out <folder>', 'also write report.html and effect.json there')
    .action((study, { json, ...options }) =>
      report(
        json,
        (api, hooks) => api.effect(study, { ...options, ...hooks }),
        (print, result) => print.describeEffect(result, options.out),
      ),
    );
}
