import { DATA, JOBS, number, READING, STUDY } from './flags.node.ts';
import { type AddCommand, asJson, run, runOnServer } from './running.node.ts';

export function addSupportCommands(command: AddCommand): void {
  command('replay <study>', 'what a decision rule would have done on recorded data', [...JOBS, ...READING])
    .option('--rule <study.yaml>', 'default: the study’s own, or else the trial template')
    .option('--model <folder>', 'a risk model (default: the day-one rule)')
    .option('--threshold <0-1>', 'the least risk at which to randomise', number)
    .option('--alerts-per-day <n>', 'or else about how many randomisations a day', number)
    .option('--wakes <time>', 'where the study does not say (default: 07:00)')
    .option('--sleeps <time>', 'likewise (default: 23:00)')
    .option('--seed <n>', 'default: 1', number)
    .option('--out <folder>', 'also write each decision point to replay.csv there')
    .option('--json', 'print JSON')
    .action((study, { json, ...options }) =>
      run(async (api, hooks) => {
        const result = await api.replay(study, { ...options, ...hooks });
        return json
          ? asJson(result)
          : (await import('./print-replay.node.ts')).describeReplay(result, options.out);
      }),
    );

  command('stop', 'stop every prompt of a study', [...DATA, ...STUDY]).action((options) =>
    runOnServer(async (library) => `The prompts of ${await library.stopPrompts(options)} are stopped.\n`),
  );

  command('resume', 'start a study’s prompts again', [...DATA, ...STUDY]).action((options) =>
    runOnServer(async (library) => `The prompts of ${await library.resumePrompts(options)} are on.\n`),
  );

  command('lock', 'end a trial’s randomisation and blinding, for good', [...DATA, ...STUDY])
    .requiredOption('--for-good', 'confirm that this cannot be undone')
    .action(({ forGood: _, ...options }) =>
      runOnServer(async (library) => `The data of ${await library.lockTrial(options)} is locked.\n`),
    );
}
