import { Option } from 'commander';
import type { BackupContents } from '../api/admin/backup.node.ts';
import { allOf, counted, countedPeople } from '../core/text.ts';
import { DATA } from './flags.node.ts';
import { type AddCommand, runOnServer } from './running.node.ts';

function repeatable(flags: string, description: string): Option {
  return new Option(flags, description).argParser((value, earlier: string[] = []) => [...earlier, value]);
}

const KEY = new Option('--key <file>', 'the file that backup-key wrote');

function describe({ created, rows, files }: BackupContents): string {
  const total = Object.values(rows).reduce((sum, count) => sum + count, 0);
  const held = [countedPeople(rows.participants), counted(total, 'row'), counted(files, 'file')];
  return `${allOf(held)}, as of ${new Date(created).toISOString().replace(/\.\d+/, '')}`;
}

const UNKNOWN = `Whatever happened after the backup is not known here, beyond any tombstones. Before you serve, see
"On a new machine" in docs/backup.md: later erasures, withdrawals and ended access may need doing again.`;

export function addBackupCommands(command: AddCommand): void {
  command('backup-key', 'make the key that backups are encrypted to', DATA)
    .option('--out <file>', 'new file for the secret key')
    .addOption(repeatable('--recipient <age1…>', 'a public key of your own; may be repeated'))
    .action((options) =>
      runOnServer(async (library) => {
        const recipients = await library.setBackupKey(options);
        const advice = options.out
          ? `Move ${options.out} off this machine and keep two copies. Without it, no backup can be opened.\n`
          : '';
        return `Backups are now encrypted to ${allOf(recipients)}\n${advice}`;
      }),
    );

  command('backup', 'write the database, photos and models to one encrypted file, while serving', DATA)
    .requiredOption('--out <path>', 'new file, or a folder to put one in')
    .addOption(
      repeatable('--recipient <age1…>', 'public key to use in place of backup-key’s; may be repeated'),
    )
    .option('--unencrypted', 'write it with no encryption')
    .action((options) =>
      runOnServer(async (library, hooks) => {
        const made = await library.backup({ ...options, ...hooks });
        return `Wrote and verified ${made.file}\nIt holds ${describe(made)}.\n`;
      }),
    );

  command('verify-backup <backup>', 'check a backup’s counts and checksums, and change nothing', [])
    .addOption(KEY)
    .action((file, options) =>
      runOnServer(
        async (library, hooks) =>
          `The backup is whole. It holds ${describe(await library.verifyBackup(file, { ...options, ...hooks }))}.\n`,
      ),
    );

  command('restore <backup>', 'put a backup in a data folder or in PostgreSQL, with the server stopped', DATA)
    .addOption(KEY)
    .option('--replace', 'discard the data that is there')
    .addOption(
      repeatable('--erasures <path>', 'a later backup or a tombstones folder, whose erasures must hold'),
    )
    .action((file, options) =>
      runOnServer(async (library, hooks) => {
        const done = await library.restore(file, { ...options, ...hooks });
        return [
          `Restored and verified ${describe(done)}.`,
          ...(done.erasedAgain > 0 ? [`Left out ${countedPeople(done.erasedAgain)} erased since then.`] : []),
          done.keptLaterChoices
            ? 'Withdrawals, consent, access and the data lock stay as they were.'
            : UNKNOWN,
          '',
        ].join('\n');
      }),
    );
}
