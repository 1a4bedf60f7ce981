import type { RunHooks } from '../core/progress.ts';
import { READING } from './flags.node.ts';
import { type AddCommand, asJson } from './running.node.ts';
import { inTerminal } from './terminal.node.ts';
import { ABSTINENCE, EFFECT, POWER } from './trial-flags.node.ts';

type Printer = typeof import('./print-trial.node.ts');

/** Each command loads only its own code: the whole library would take longer than most analyses do. */
async function report<Result>(
  json: boolean | undefined,
  compute: (hooks: RunHooks) => Promise<Result>,
  describe: (print: Printer, result: Result) => string,
): Promise<void> {
  const result = await inTerminal(compute);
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
        async (hooks) =>
          (await import('../api/trial/effect.node.ts')).effect(study, { ...options, ...hooks }),
        (print, result) => print.describeEffect(result, options.out),
      ),
    );

  command('abstinence <study>', 'seven-day point prevalence and prolonged abstinence at each follow-up', [
    ...ABSTINENCE,
    ...READING,
  ])
    .option('--json', 'print JSON')
    .action((study, { json, ...options }) =>
      report(
        json,
        async (hooks) =>
          (await import('../api/trial/abstinence.node.ts')).abstinence(study, { ...options, ...hooks }),
        (print, result) => print.describeAbstinence(result),
      ),
    );

  command('power', 'find how many people a micro-randomised trial needs, by simulation', POWER)
    .option('--json', 'print JSON')
    .action(({ json, ...options }) =>
      report(
        json,
        async (hooks) => (await import('../api/trial/power.node.ts')).power({ ...options, ...hooks }),
        (print, result) => print.describePower(result),
      ),
    );
}
