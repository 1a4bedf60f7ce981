import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Command, type Option } from 'commander';
import type * as Api from '../api/index.node.ts';
import type { RunHooks } from '../core/progress.ts';
import { counted } from '../core/text.ts';
import { VERSION } from '../core/version.node.ts';
import { BACKBONE, EVALUATING, FITTING, JOBS, READING, SIMULATION } from './flags.node.ts';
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

  command('evaluate <signal> <study>', 'cross-validate a signal (sensors or photos) and write a report', [
    ...EVALUATING,
    ...FITTING,
    ...READING,
  ])
    .requiredOption('--out <folder>', 'where to write report.html, metrics.json and predictions.csv')
    .action((signal, study, options) =>
      run(async (api, hooks, print) =>
        print.describeEvaluation(
          await api.evaluate(signal as Api.SignalName, study, { ...options, ...hooks }),
          options.out,
        ),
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

  command(
    'predict <model> <study>',
    'score a study, a bare table, a photo or a folder of photos; CSV on stdout',
    [...JOBS, ...READING],
  )
    .option('--heat-maps <folder>', 'photos: write which part of each drove its score')
    .action((model, study, options) =>
      run(async (api, hooks) => api.toCsv(await api.predict(model, study, { ...options, ...hooks }))),
    );

  command('personalise <model> <study>', 'adapt a photos model to one person’s labelled photos', [
    ...JOBS,
    ...READING,
  ])
    .option('--participant <id>', 'whose photos, if the study has several people')
    .requiredOption('--out <model>', 'folder to write')
    .action((model, study, options) =>
      run(async (api, hooks) => {
        await api.personalise(model, study, { ...options, ...hooks });
        return `Personalised model: ${options.out}\n`;
      }),
    );

  command('features <study>', 'compute each photo’s features once, for later runs to reuse', [
    ...BACKBONE,
    ...JOBS,
    ...READING,
  ])
    .requiredOption('--out <folder>', 'where to write photo_features.jsonl; usually the study')
    .action((study, options) =>
      run(async (api, hooks) => {
        const { length } = await api.photoFeatures(study, { ...options, ...hooks });
        return `Wrote the features of ${counted(length, 'photo')} to ${options.out}\n`;
      }),
    );

  return program;
}
