import { READING, SIMULATION } from './flags.node.ts';
import { addImportCommand } from './import-command.node.ts';
import { type AddCommand, asJson, run } from './running.node.ts';

export function addStudyCommands(command: AddCommand): void {
  command('check <study>', 'validate and summarise a study folder', READING)
    .option('--json', 'print the summary as JSON')
    .action((study, { json, ...options }) =>
      run(async (api, hooks, print) => {
        const summary = await api.check(study, { ...options, ...hooks });
        return json ? asJson(summary) : print.describeStudy(summary);
      }),
    );

  addImportCommand(command);

  command('simulate', 'write a seeded, simulated study', SIMULATION)
    .requiredOption('--out <study>', 'folder to write')
    .action((options) =>
      run(async (api, hooks) => {
        await api.simulate({ ...options, ...hooks });
        return `Simulated study: ${options.out}\n`;
      }),
    );
}
