// The code for backups is loaded only when one of these is called.
import { z } from 'zod';
import { UnlitError } from '../../core/errors.ts';
import { parseOptions } from '../../core/options.ts';
import type { RunHooks } from '../../core/progress.ts';
import type { Contents } from '../../store/backup/format.ts';
import type { Outcome } from '../../store/backup/restoring.node.ts';
import { storeOptions } from '../../store/options.ts';
import { splitHooks } from '../hooks.ts';

const path = z.string().min(1);
const several = z.union([path.transform((one) => [one]), z.array(path)]).default([]);

const keyOptions = storeOptions.extend({
  /** A new file, for a new secret key. */
  out: path.optional(),
  /** Public keys of age's kind, in place of a new key or beside it. */
  recipient: several,
});

const backupOptions = storeOptions.extend({
  /** A new file, or a folder in which to make one that is named by the time. */
  out: path,
  /** Public keys to use this once, in place of those that `setBackupKey` gave. */
  recipient: several,
  unencrypted: z.boolean().default(false),
});

const verifyOptions = z.strictObject({
  /** The file that holds the secret key. */
  key: path.optional(),
});

const restoreOptions = storeOptions.extend({
  ...verifyOptions.shape,
  /** Needed where there is already data. */
  replace: z.boolean().default(false),
  /** Later backups, or copies of the `tombstones` folder, whose erasures must hold too. */
  erasures: several,
});

/** `now` is the clock, for simulations. */
type Steering = RunHooks & { now?: () => number };

export type BackupKeyOptions = z.input<typeof keyOptions> & RunHooks;
export type BackupOptions = z.input<typeof backupOptions> & Steering;
export type VerifyBackupOptions = z.input<typeof verifyOptions> & RunHooks;
export type RestoreOptions = z.input<typeof restoreOptions> & Steering;
export type BackupContents = Contents;

function parse<Schema extends z.ZodType>(schema: Schema, options: RunHooks, file = '') {
  const [hooks, given] = splitHooks(options);
  // Before any message can quote it.
  if (/AGE-SECRET-KEY-/i.test(JSON.stringify([given, file])))
    throw new UnlitError(
      'usage',
      'A secret key was given as an option, where others can see it.',
      'Keep it in a file, and give the file’s path.',
    );
  return [hooks, parseOptions(schema, given)] as const;
}

/** Sets whom this installation's backups are encrypted to from now on, and returns those public keys. */
export async function setBackupKey(options: BackupKeyOptions): Promise<string[]> {
  const [, { out, recipient, ...where }] = parse(keyOptions, options);
  return (await import('../../store/backup/taking.node.ts')).setRecipients(where, recipient, out);
}

/** Writes one moment of the database, with its photos and models, and reads it back. The server may be running. */
export async function backup({
  now = Date.now,
  ...options
}: BackupOptions): Promise<Contents & { file: string }> {
  const [hooks, { out, recipient, unencrypted, ...where }] = parse(backupOptions, options);
  if (unencrypted && recipient.length > 0)
    throw new UnlitError('usage', '--unencrypted and --recipient contradict each other.', 'Leave one out.');
  const { takeBackup } = await import('../../store/backup/taking.node.ts');
  return takeBackup(where, { ...hooks, out, recipients: recipient, unencrypted, created: now() });
}

/** Checks every count and checksum of a backup. It needs no server's data, and changes nothing. */
export async function verifyBackup(file: string, options: VerifyBackupOptions = {}): Promise<Contents> {
  const [hooks, { key }] = parse(verifyOptions, options, file);
  const { checkBackup, sourceOf } = await import('../../store/backup/reading.node.ts');
  return (await checkBackup(await sourceOf(file, key, hooks))).contents;
}

/** Makes a backup this installation's data, all or nothing. Its servers and workers must be stopped. */
export async function restore(
  file: string,
  { now = Date.now, ...options }: RestoreOptions = {},
): Promise<Contents & Outcome> {
  const [hooks, { key, replace, erasures, ...where }] = parse(restoreOptions, options, file);
  const { restoreBackup } = await import('../../store/backup/recovering.node.ts');
  return restoreBackup(where, { ...hooks, file, key, replace, erasures, now });
}
