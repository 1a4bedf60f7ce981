// Keys in age's format. The server keeps only the public half, so it can write backups that it cannot read.
import { readFile, stat, writeFile } from 'node:fs/promises';
import { ReadableStream as WebStream } from 'node:stream/web';
import { Decrypter, Encrypter, generateIdentity, identityToRecipient } from 'age-encryption';
import { messageOf, UnlitError } from '../../core/errors.ts';
import { keptValue } from '../server-state.ts';
import type { Db } from '../tables.ts';

export const RECIPIENTS = 'backup recipients';
const SECRET = /AGE-SECRET-KEY-[A-Z0-9-]+/gi;
const LONGEST_KEY_FILE = 1e6;

export async function newKey(): Promise<{ secret: string; recipient: string }> {
  const secret = await generateIdentity();
  return { secret, recipient: await identityToRecipient(secret) };
}

/** Returns the public half. */
export async function writeKeyFile(file: string): Promise<string> {
  const { secret, recipient } = await newKey();
  const text = `# Opens Unlit backups. Keep it away from the server.\n# public key: ${recipient}\n${secret}\n`;
  await writeFile(file, text, { flag: 'wx', mode: 0o600, flush: true }).catch((error: unknown) => {
    const problem = `Cannot write a key here (${messageOf(error)}).`;
    throw new UnlitError('bad-output', problem, 'Give the path of a new file.', { file });
  });
  return recipient;
}

/** The file may hold several, as after a change of key. */
export async function readKeyFile(file: string): Promise<string[]> {
  const remedy = 'Give --key the file that `unlit backup-key` wrote.';
  const read = async (): Promise<Buffer> => {
    if ((await stat(file)).size > LONGEST_KEY_FILE) throw new Error('it is too large');
    return readFile(file);
  };
  const bytes = await read().catch((error: unknown) => {
    throw new UnlitError('bad-input', `The key cannot be read (${messageOf(error)}).`, remedy, { file });
  });
  // Without its NULs, UTF-16 reads as ASCII.
  const secrets = bytes.toString('latin1').replaceAll('\0', '').toUpperCase().match(SECRET);
  if (!secrets) throw new UnlitError('bad-input', 'There is no secret key in it.', remedy, { file });
  try {
    decrypterFor(secrets);
  } catch {
    // The library's message quotes the key.
    throw new UnlitError('bad-input', 'The key has a mistake in it.', 'Copy it again.', { file });
  }
  return secrets;
}

export function decrypterFor(secrets: readonly string[]): Decrypter {
  const decrypter = new Decrypter();
  for (const secret of secrets) decrypter.addIdentity(secret);
  return decrypter;
}

export function encrypterFor(recipients: readonly string[]): Encrypter {
  const encrypter = new Encrypter();
  try {
    for (const recipient of recipients) encrypter.addRecipient(recipient);
  } catch {
    throw new UnlitError('usage', 'That is not a public key.', 'Give --recipient one that starts with age1.');
  }
  return encrypter;
}

export async function recipientsOf(db: Db): Promise<string[]> {
  return (await keptValue<string[]>(db, RECIPIENTS)) ?? [];
}

/** As the library takes it. Unlike `Readable.toWeb`, it reads no further ahead than it is asked to. */
export function webStream(bytes: AsyncIterable<Uint8Array>): ReadableStream<Uint8Array> {
  return WebStream.from(bytes) as ReadableStream<Uint8Array>;
}
