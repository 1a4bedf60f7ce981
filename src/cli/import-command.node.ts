import { group } from './flags.node.ts';
import { type AddCommand, asJson, run } from './running.node.ts';

const FORUMS = group('Forums:', [['--subreddit <name>', 'reddit: keep only this one']]);

export function addImportCommand(command: AddCommand): void {
  command('import <format> <source>', 'turn an export of discourse, reddit or convokit into a study folder', [
    ...FORUMS,
  ])
    .requiredOption('--out <study>', 'folder to write')
    .option('--json', 'print the summary as JSON')
    .action((format, source, { json, ...options }) =>
      run(async (api, hooks) => {
        const summary = await api.importStudy(format, source, { ...options, ...hooks });
        if (json) return asJson(summary);
        return (await import('./print-import.node.ts')).describeImport(summary, options.out);
      }),
    );
}
