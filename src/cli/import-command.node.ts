import { group } from './flags.node.ts';
import { OWN_TABLES } from './import-table-flags.node.ts';
import { type AddCommand, asJson, run } from './running.node.ts';

const PEOPLE = group('Options:', [
  ['--participant <id>', 'what to call the person, if the source has only one'],
  ['--timezone <zone>', 'IANA zone of people who have none, such as Europe/London'],
  ['--append', 'add to the study’s tables, leaving out what they hold already'],
]);

const PHONES = group('Phone platforms:', [
  ['--ids <table>', 'names several people, by its columns id and participant'],
  ['--phone <kind>', 'android, ios or ios-standardised (Sensor Logger), where the export does not tell'],
  ['--sensor <name>', 'acc, gyro, mag or light, for a single file whose name does not tell'],
]);

const FORUMS = group('Forums:', [['--subreddit <name>', 'reddit: keep only this one']]);

export function addImportCommand(command: AddCommand): void {
  command(
    'import <format> <source>',
    'turn your own table, or an export of beiwe, radar, aware, sensor-logger, discourse, reddit or convokit (a folder, a zip or a file), into a study folder',
    [...PEOPLE, ...PHONES, ...OWN_TABLES, ...FORUMS],
  )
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
