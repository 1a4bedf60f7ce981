import { once } from 'node:events';
import { allOf, countedPeople } from '../core/text.ts';
import { BACKBONE, DATA, INVITING, LEASE, METRICS, SERVING, STUDY } from './flags.node.ts';
import { type AddCommand, runOnServer } from './running.node.ts';

export function addServerCommands(command: AddCommand): void {
  command('protocol <name>', 'print a ready study.yaml: sensors, photos or trial', []).action((name) =>
    runOnServer(async (library) => library.protocolTemplate(name)),
  );

  command('study <study.yaml>', 'add a study to the server, or amend it', [...DATA, ...BACKBONE])
    .option('--amendment <reason>', 'why it changes, once its trial is frozen')
    .action((file, options) =>
      runOnServer(async (library, hooks) => {
        const { id, version, changed } = await library.saveStudy(file, { ...options, ...hooks });
        return `The study ${id} ${changed ? 'is now' : 'is unchanged,'} at version ${version}.\n`;
      }),
    );

  command('serve', 'run the study server until Ctrl-C', [...DATA, ...SERVING, ...LEASE, ...METRICS]).action(
    (options) =>
      runOnServer(async (library, { signal }) => {
        const { url, studies, setUpLink, close } = await library.serve(options);
        const next = setUpLink
          ? `Make the first admin at this link, which works once:\n${setUpLink}`
          : `Staff sign in at ${options.url?.replace(/\/$/, '') ?? url}/dashboard/`;
        process.stdout.write(
          `Serving ${studies.length > 0 ? allOf(studies) : 'no study yet'} at ${url}\n${next}\n`,
        );
        if (signal && !signal.aborted) await once(signal, 'abort');
        await close();
        return '';
      }),
  );

  command('invite', 'print links that each enrol one person', [...INVITING, ...DATA, ...STUDY]).action(
    (options) => runOnServer(async (library) => `${(await library.invite(options)).join('\n')}\n`),
  );

  command('staff <name>', 'give someone a role, and print their new API token', [...DATA, ...STUDY])
    .requiredOption('--role <role>', 'admin, coordinator, analyst, unblinded, or none to end their access')
    .action((name, options) =>
      runOnServer(
        async (library) => `${(await library.setStaff(name, options)) ?? 'Their access has ended.'}\n`,
      ),
    );

  command('password <name>', 'print a link at which a member of staff chooses a new password', DATA)
    .option('--url <address>', 'where they reach the server (default: http://localhost:8080)')
    .action((name, options) =>
      runOnServer(async (library) => `${await library.passwordLink(name, options)}\n`),
    );

  command('export', 'write a study on the server as a study folder', [...DATA, ...STUDY])
    .requiredOption('--out <study>', 'new folder to write')
    .option('--format <name>', 'csv (default) or parquet')
    .option('--blinded', 'leave out who was assigned what')
    .action((options) =>
      runOnServer(async (library, hooks) => {
        const { study, people } = await library.exportStudy({ ...options, ...hooks });
        return `Exported ${study}, with ${countedPeople(people)}, to ${options.out}\n`;
      }),
    );
}
