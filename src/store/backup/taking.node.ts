// A backup gets its name only once it is whole, on disk, and has been read back.
import { existsSync, statSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, throwIfAborted, UnlitError } from '../../core/errors.ts';
import { checkWritable } from '../../core/output.node.ts';
import type { RunHooks } from '../../core/progress.ts';
import { newCode } from '../../trial/codes.ts';
import { audit } from '../audit.node.ts';
import { syncFolder } from '../blobs.node.ts';
import type { Location } from '../options.ts';
import { keepValue } from '../server-state.ts';
import { COMMAND_LINE } from '../staff.node.ts';
import { inSnapshot, type Store, withStore } from '../store.node.ts';
import { saltOf, tombstonesIn } from '../tombstones.node.ts';
import type { Contents } from './format.ts';
import { encrypterFor, newKey, RECIPIENTS, recipientsOf, writeKeyFile } from './keys.node.ts';
import { checkBackup } from './reading.node.ts';
import { backupAction } from './since.node.ts';
import { writeBackup } from './writing.node.ts';

interface Request extends RunHooks {
  out: string;
  recipients: string[];
  unencrypted: boolean;
  created: number;
}

export async function setRecipients(where: Location, given: string[], out?: string): Promise<string[]> {
  if (!out && given.length === 0)
    throw new UnlitError('usage', 'No key is named.', 'Give --out a new file, or --recipient a public key.');
  encrypterFor(given);
  return withStore(where, async (store) => {
    const recipients = [...(out ? [await writeKeyFile(out)] : []), ...given];
    await store.db.transaction().execute(async (db) => {
      await keepValue(db, RECIPIENTS, recipients);
      await audit(db, Date.now(), { actor: COMMAND_LINE, action: 'set the key for backups' });
    });
    return recipients;
  });
}

function fileFor({ out, created, unencrypted }: Request): string {
  const isFolder = /[/\\]$/.test(out) || (existsSync(out) && statSync(out).isDirectory());
  const time = new Date(created).toISOString().replace(/[-:]|\.\d+/g, '');
  const file = isFolder ? join(out, `unlit-${time}.jsonl.gz${unencrypted ? '' : '.age'}`) : out;
  if (existsSync(file))
    throw new UnlitError('bad-output', 'This file exists.', 'Give --out a new file, or a folder.', { file });
  return file;
}

async function recipientsFor({ db }: Store, request: Request): Promise<string[]> {
  const recipients = request.recipients.length > 0 ? request.recipients : await recipientsOf(db);
  if (recipients.length > 0) return recipients;
  throw new UnlitError(
    'usage',
    'Backups are encrypted, and there is no key for them yet.',
    'Make one with `unlit backup-key --out backup.key`, or give --unencrypted.',
  );
}

export async function takeBackup(where: Location, request: Request): Promise<Contents & { file: string }> {
  const { created, unencrypted, signal, onNote, onProgress } = request;
  const [file, id] = [fileFor(request), newCode(10).toLowerCase()];
  const staged = `${file}.${id}.unfinished`;
  await checkWritable(dirname(file));
  // A key that is never stored lets it be read back where the real one is not.
  const reader = await newKey();
  try {
    await withStore(where, async (store) => {
      const encrypter = unencrypted
        ? undefined
        : encrypterFor([...(await recipientsFor(store, request)), reader.recipient]);
      await mkdir(dirname(file), { recursive: true, mode: 0o700 });
      await saltOf(store.db);
      await audit(store.db, created, { actor: COMMAND_LINE, action: backupAction(id) });
      const plan = { id, created, encrypter, signal, onNote, tombstones: () => tombstonesIn(store.db) };
      await inSnapshot(store, (snapshot) => writeBackup(snapshot, staged, plan));
    });
    const { contents } = await checkBackup({ file: staged, secrets: [reader.secret], signal, onProgress });
    await rename(staged, file);
    await syncFolder(dirname(file));
    return { ...contents, file };
  } catch (error) {
    throwIfAborted(signal);
    if (error instanceof UnlitError) throw error;
    const remedy = 'Check that the disk has room, and try again.';
    throw new UnlitError('failed', `No backup was made (${messageOf(error)}).`, remedy, { file });
  } finally {
    await rm(staged, { force: true });
  }
}
