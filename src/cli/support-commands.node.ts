import { DATA, STUDY } from './flags.node.ts';
import { type AddCommand, runOnServer } from './running.node.ts';

export function addSupportCommands(command: AddCommand): void {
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
