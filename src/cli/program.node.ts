import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Command, type Option } from 'commander';
import type * as Api from '../api/index.node.ts';
import type { RunHooks } from '../core/progress.ts';
import { VERSION } from '../core/version.node.ts';
import { FITTING, JOBS, READING, SIMULATION, SPLITTING } from './flags.node.ts';
import { inTerminal } from './terminal.node.ts';

type Printer = typeof import('./print.node.ts');

/** The library loads only once a command runs, which keeps `--help` quick. */
async function run(
  command: (api: typeof Api, hooks: RunHooks, print: Printer) => Promise<string | Iterable<string>>,
): Promise<void> {
  const output = await inTerminal(async (hooks) =>
    command(await import('../api/index.node.ts'), hooks, await import('./print.node.ts')),
  );
  await pipeline(Readable.from(output), process.stdout, { end: false });
}

export function createProgram(): Command {
  const program = new Command('unlit')
    .description('Learn when a person is at risk of smoking, and measure it honestly.')
    .version(VERSION)
    .exitOverride()
    .showHelpAfterError('(add --help for usage)');
  const command = (usage: string, description: string, options: Option[]): Command =>
    options.reduce((made, option) => made.addOption(option), program.command(usage).description(description));

  command('check <study>', 'validate and summarise a study folder', READING)
    .option('--json', 'print the summary as JSON')
    .action((study, { json, ...options }) =>
      run(async (api, hooks, print) => {
        const summary = await api.check(study, { ...options, ...hooks });
        return json ? `${JSON.stringify(summary, null, 2)}\n` : print.describeStudy(summary);
      }),
    );

  command('simulate', 'write a seeded, simulated study', SIMULATION)
    .requiredOption('--out <study>', 'folder to write')
    .action((options) =>
      run(async (api, hooks) => {
        await api.simulate({ ...options, ...hooks });
        return `Simulated study: ${options.out}\n`;
      }),
    );

  command('evaluate <signal> <study>', 'cross-validate a signal (sensors) and write a report', [
    ...SPLITTING,
    ...FITTING,
    ...READING,
  ])
    .requiredOption('--out <folder>', 'where to write report.html, metrics.json and predictions.csv')
    .action((signal, study, options) =>
      run(async (api, hooks, print) =>
        print.describeEvaluation(await api.evaluate(signal, study, { ...options, ...hooks }), options.out),
      ),
    );

  command('train <signal> <study>', 'fit a signal on the whole study and write a model folder', [
    ...FITTING,
    ...READING,
  ])
    .requiredOption('--out <model>', 'folder to write')
    .action((signal, study, options) =>
      run(async (api, hooks, print) =>
        print.describeModel(await api.train(signal, study, { ...options, ...hooks }), options.out),
      ),
    );

  command('predict <model> <study>', 'score a study or a bare table; CSV on stdout', [
    ...JOBS,
    ...READING,
  ]).action((model, study, options) =>
    run(async (api, hooks) => api.toCsv(await api.predict(model, study, { ...options, ...hooks }))),
  );

  return program;
}
